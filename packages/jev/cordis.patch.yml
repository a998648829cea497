- insert:
    - id: works-jev
      name: '@dsh-works/jev'
