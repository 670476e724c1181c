scenario: shared-cooldown-one-at-a-time
about: "One of the pack howls, the others wait for it and for the cooldown, and they take turns."
source: spec
rules: [B84, B86]
trees:
  - tree: wolf
    root:
      type: selector
      children:
        - type: action
          action: Howl
          decorators: [{type: tag_cooldown, tag: Howl, duration: 0.2, scope: group, aborts: lower_priority}]
        - {type: action, action: Doze}
ticks: 13
actors: {a: {group: pack}, b: {group: pack}, c: {group: pack}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}, loner: {tree: wolf}}
actions: {Howl: {ticks: 2}, Doze: {ticks: never}}
ignore: [abort, finish, done]
expect:
  - 1 a start Howl
  - 1 b start Doze
  - 1 c start Doze
  - 1 loner start Howl
  - 4 a start Doze
  - 4 loner start Doze
  - 5 b start Howl
  - 5 loner start Howl
  - 8 b start Doze
  - 8 loner start Doze
  - 9 c start Howl
  - 9 loner start Howl
  - 12 c start Doze
  - 12 loner start Doze
  - 13 a start Howl
  - 13 loner start Howl
