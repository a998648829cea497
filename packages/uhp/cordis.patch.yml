- insert:
    - id: works-uhp
      name: '@dsh-works/uhp'
