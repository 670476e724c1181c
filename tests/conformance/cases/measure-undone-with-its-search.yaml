scenario: measure-undone-with-its-search
about: "A discarded search undoes what it measured. After a committed one, observers react to it."
source: spec
rules: [B16, B81]
trees:
  - tree: main
    blackboard: {Enemy: actor, Gap: float, Look: int}
    root:
      type: selector
      children:
        - type: action
          action: Shout
          decorators: [{type: blackboard, key: Gap, op: greater, value: 0, aborts: lower_priority}]
        - type: selector
          decorators: [{type: blackboard, key: Look, op: greater, value: 0, aborts: lower_priority}]
          services: [{type: measure, to: Enemy, key: Gap, interval: 10}]
          children:
            - {type: action, action: Bite, decorators: [{type: blackboard, key: Gap, op: less, value: 100}]}
        - {type: action, action: Doze}
ticks: 4
actors: {deer: {position: [300, 0, 0]}}
agents: {npc: {tree: main, blackboard: {Enemy: deer}}}
actions: {Shout: {ticks: never}, Bite: {ticks: never}, Doze: {ticks: never}}
script:
  - {tick: 2, set: {Look: 1}}
  - {tick: 3, actors: {deer: {position: [50, 0, 0]}}, set: {Look: 2}}
show_keys: [Gap]
ignore: [abort, finish]
expect:
  - 1 npc start Doze
  - 3 npc start Bite
  - 3 npc key Gap 50
  - 4 npc start Shout
