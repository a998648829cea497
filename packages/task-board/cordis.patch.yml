- insert:
    - id: works-task-board
      name: '@dsh-works/task-board'
