scenario: does-path-exist-queries
about: A ray needs a straight way, the other queries any way, and a filter can bar it. Only the admitted tasks start.
source: spec
rules: [B39]
nav: ../levels/rooms.obj
nav_settings: ../levels/rooms.yaml
trees:
  - tree: main
    blackboard:
      Near: {type: vector, default: [300, 900, 0]}
      East: {type: vector, default: [1500, 300, 0]}
      Island: {type: vector, default: [300, -900, 0]}
      Void: {type: vector, default: [900, 300, 0]}
    root:
      type: selector
      name: Root
      children:
        - {type: action, action: RayToEast, decorators: [{type: does_path_exist, key_b: East, query: raycast_2d}]}
        - {type: action, action: DryToEast, decorators: [{type: does_path_exist, key_b: East, query: regular, filter: dry}]}
        - {type: action, action: ToIsland, decorators: [{type: does_path_exist, key_b: Island}]}
        - {type: action, action: ToVoid, decorators: [{type: does_path_exist, key_b: Void}]}
        - type: action
          action: Admitted
          decorators:
            - {type: does_path_exist, key_b: Near, query: raycast_2d, filter: dry}
            - {type: does_path_exist, key_b: East, query: hierarchical}
            - {type: does_path_exist, key_b: East, query: regular}
ticks: 2
actors:
  npc: {position: [300, 300, 0]}
agents:
  npc: {tree: main, mode: once}
expect:
  - 1 npc start Admitted
  - 2 npc finish Admitted success
  - 2 npc done Root success
