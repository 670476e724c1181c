scenario: shared-key-each-write-is-a-change
about: "Two writes of one tick both reach the other member, whose observer restarts its branch."
source: spec
rules: [B8, B83]
trees:
  - tree: wolf
    blackboard: {Alarm: {type: int, default: 1, shared: group}}
    root:
      type: selector
      children:
        - type: action
          action: Watch
          decorators: [{type: blackboard, key: Alarm, op: greater, value: 0, notify: on_value_change, aborts: self}]
ticks: 3
actors: {a: {group: pack}, b: {group: pack}}
agents: {a: {tree: wolf}, b: {tree: wolf}}
actions: {Watch: {ticks: never}}
script:
  - {tick: 2, agent: a, set: {Alarm: 1}}
  - {tick: 3, agent: a, set: {Alarm: 2}}
  - {tick: 3, agent: a, set: {Alarm: 1}}
show_keys: [Alarm]
expect:
  - 1 a start Watch
  - 1 b start Watch
  - 3 a abort Watch
  - 3 a finish Watch aborted
  - 3 a start Watch
  - 3 b abort Watch
  - 3 b finish Watch aborted
  - 3 b start Watch
