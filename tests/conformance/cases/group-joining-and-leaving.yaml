scenario: group-joining-and-leaving
about: "One that joins takes the group's value, one that leaves keeps its copy, and the keys end with the last member."
source: spec
rules: [B82, B83]
trees:
  - tree: wolf
    blackboard: {Den: {type: vector, shared: group}}
    root: {type: selector, children: [{type: action, action: Doze}]}
ticks: 7
actors: {a: {group: pack}, stone: {}}
agents:
  a: {tree: wolf, blackboard: {Den: [1, 2, 3]}}
  b: {tree: wolf, blackboard: {Den: [4, 5, 6.5]}}
  c: {tree: wolf}
actions: {Doze: {ticks: never}}
script:
  - {tick: 2, actors: {b: {group: pack}}}
  - {tick: 3, actors: {a: {group: null}}, agent: b, set: {Den: [7, 8, 9]}}
  - {tick: 4, actors: {stone: {group: pack}, b: {group: null}}}
  - {tick: 5, actors: {a: {group: pack}}}
  - {tick: 6, actors: {a: {group: null}, stone: null}}
  - {tick: 7, actors: {c: {group: pack}}}
show_keys: [Den]
require:
  - {line: a key Den 7 8 9, after: 4, by: 5}
  - {never: c key Den}
ignore: [start]
expect:
  - 1 a key Den 1 2 3
  - 1 b key Den 4 5 6.5
  - 2 b key Den 1 2 3
  - 3 b key Den 7 8 9
  - 5 a key Den 7 8 9
