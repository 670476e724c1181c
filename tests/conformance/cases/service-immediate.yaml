scenario: service-immediate
about: "What an immediate service writes counts in its search. A discarded search undoes it, and a plain service is late."
source: spec
rules: [B81]
trees:
  - tree: main
    blackboard: {Enemy: actor, Cry: string, Go: bool, Calm: bool, Seen: int}
    root:
      type: selector
      children:
        - type: selector
          decorators: [{type: blackboard, key: Go, aborts: lower_priority}]
          services: [{type: custom, service: Peek, immediate: true, events: [search_start]}]
          children: [{type: action, action: Sneak, decorators: [{type: blackboard, key: Calm}]}]
        - type: selector
          services:
            - {type: custom, service: Look, immediate: true, tick_on_search_start: true, interval: 9, events: [tick]}
            - {type: custom, service: Late, events: [search_start]}
          children:
            - {type: action, action: Rest, decorators: [{type: blackboard, key: Seen, op: greater, value: 0}]}
            - {type: action, action: Attack, decorators: [{type: blackboard, key: Enemy}, {type: custom, condition: Brave}]}
            - {type: action, action: Idle}
ticks: 4
actors: {wolf: {}}
agents: {npc: {tree: main}}
actions: {Attack: {ticks: never}, Sneak: {ticks: never}}
reactions:
  - {when: tick Look, set: {Enemy: wolf, Cry: there}}
  - {when: search_start Late, set: {Seen: 1}}
  - {when: search_start Peek, set: {Cry: hush}}
script:
  - {tick: 2, set: {Go: true}}
  - {tick: 3, set: {Go: false}}
  - {tick: 4, set: {Calm: true, Go: true}}
show_keys: [Enemy, Cry, Seen]
ignore: [finish]
expect:
  - 1 npc check Brave true
  - 1 npc tick Look
  - 1 npc search_start Late
  - 1 npc start Attack
  - 1 npc key Enemy wolf
  - 1 npc key Cry there
  - 2 npc key Seen 1
  - 4 npc abort Attack
  - 4 npc search_start Peek
  - 4 npc start Sneak
  - 4 npc key Cry hush
