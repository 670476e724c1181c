scenario: claim-target-changes
about: "A change of the target aborts the node, and so does a stop. The removal of the target is no change."
source: spec
rules: [B9, B85]
trees:
  - tree: wolf
    blackboard: {Prey: {type: actor, default: deer}}
    root:
      type: selector
      children:
        - type: action
          action: Attack
          decorators: [{type: claim, token: Melee, target: Prey, aborts: lower_priority}]
        - {type: action, action: Circle}
ticks: 8
actors: {deer: {}, elk: {}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}}
actions: {Attack: {ticks: never}, Circle: {ticks: never}}
script:
  - {tick: 2, agent: a, set: {Prey: elk}}
  - {tick: 5, agent: b, stop: true}
  - {tick: 7, actors: {deer: null}}
ignore: [finish, done]
expect:
  - 1 a start Attack
  - 1 b start Circle
  - 1 c start Circle
  - 2 a abort Attack
  - 2 a start Circle
  - 3 a abort Circle
  - 3 a start Attack
  - 3 b abort Circle
  - 3 b start Attack
  - 5 b abort Attack
  - 6 c abort Circle
  - 6 c start Attack
