- insert:
    - id: works-flow
      name: '@dsh-works/flow'
