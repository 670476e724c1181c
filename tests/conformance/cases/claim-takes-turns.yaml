scenario: claim-takes-turns
about: "Two of three get the token. What is given back is free a tick later, for the one that has gone longest without."
source: spec
rules: [B85, B86]
trees:
  - tree: wolf
    blackboard: {Prey: {type: actor, default: deer}}
    root:
      type: selector
      children:
        - type: action
          action: Attack
          decorators: [{type: claim, token: Melee, target: Prey, limit: 2, aborts: lower_priority}]
        - {type: action, action: Circle}
ticks: 8
actors: {deer: {}, elk: {}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}, d: {tree: wolf, blackboard: {Prey: elk}}}
actions: {Attack: {ticks: 2}, Circle: {ticks: never}}
script:
  - {tick: 2, agent: d, set: {Prey: null}}
ignore: [abort, finish, done]
expect:
  - 1 a start Attack
  - 1 b start Attack
  - 1 c start Circle
  - 1 d start Attack
  - 2 d start Circle
  - 4 a start Attack
  - 4 b start Circle
  - 4 c start Attack
  - 7 a start Attack
  - 7 b start Attack
  - 7 c start Circle
