- insert:
    - id: works-model-tester
      name: '@dsh-works/model-tester'
