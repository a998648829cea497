- insert:
    - id: works-bench
      name: '@dsh-works/bench'
