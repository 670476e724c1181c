tree: walker
unit: m
blackboard: {Goal: vector, Prey: actor}
root:
  type: sequence
  services: [{type: sense, name: Eyes, tags: [Player], range: 6, hearing: 30, target: Prey}]
  children:
    - {type: move_to, key: Goal}
    - {type: action, action: Rest, decorators: [{type: claim, token: Bench, scope: world}]}
