scenario: query-by-vertical-distance
about: "Only heights count, in either direction: the far actor on the same floor wins."
source: spec
rules: [B98]
trees:
  - tree: main
    blackboard: {Found: actor}
    root:
      type: sequence
      children:
        - type: run_query
          key: Found
          generate: {type: actors, tags: [Food]}
          tests: [{type: distance, distance: vertical, max: 50}, {type: distance, weight: -1}]
        - {type: wait}
ticks: 2
actors:
  above: {position: [0, 0, 60], tags: [Food]}
  below: {position: [0, 0, -60], tags: [Food]}
  level: {position: [400, 0, 50], tags: [Food]}
agents: {npc: {tree: main}}
ignore: [start, finish]
show_keys: [Found]
expect:
  - 1 npc key Found level
