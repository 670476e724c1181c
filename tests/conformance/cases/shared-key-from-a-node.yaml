scenario: shared-key-from-a-node
about: "A node's write is seen by its agent at once and by the others a tick later. Of two, the later agent's wins."
source: spec
rules: [B83]
trees:
  - tree: wolf
    blackboard:
      Mood: {type: enum, values: [calm, wary, angry], shared: group}
      Own: {type: enum, values: [calm, wary, angry]}
    root:
      type: selector
      children:
        - type: sequence
          decorators: [{type: blackboard, key: Own, op: not_equal, value: calm, aborts: lower_priority}]
          children: [{type: set_key, name: Tell, key: Mood, from: Own}, {type: action, action: Stand}]
        - {type: action, action: Doze}
ticks: 6
actors: {a: {group: pack}, b: {group: pack}, c: {group: pack}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}}
actions: {Stand: {ticks: never}, Doze: {ticks: never}}
script:
  - {tick: 2, agent: b, set: {Own: wary}}
  - {tick: 2, agent: a, set: {Own: angry}}
  - {tick: 5, agent: c, set: {Own: angry}}
show_keys: [Mood]
ignore: [abort, finish]
expect:
  - 1 a start Doze
  - 1 b start Doze
  - 1 c start Doze
  - 2 a start Tell
  - 2 a key Mood angry
  - 2 b start Tell
  - 2 b key Mood wary
  - 3 a start Stand
  - 3 a key Mood wary
  - 3 b start Stand
  - 3 c key Mood wary
  - 5 c start Tell
  - 5 c key Mood angry
  - 6 a key Mood angry
  - 6 b key Mood angry
  - 6 c start Stand
