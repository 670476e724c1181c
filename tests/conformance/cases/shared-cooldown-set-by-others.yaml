scenario: shared-cooldown-set-by-others
about: "The task sets the world's cooldown, which others see a tick later. The decorator bars the group while it runs."
source: spec
rules: [B84]
trees:
  - tree: boss
    root:
      type: sequence
      children:
        - {type: set_tag_cooldown, name: Silence, tag: Shout, duration: 0.3, scope: world}
        - type: action
          action: Speech
          decorators: [{type: set_tag_cooldown, tag: Cheer, duration: 0.1, scope: group}]
  - tree: crier
    root:
      type: selector
      children:
        - type: action
          action: Shout
          decorators: [{type: tag_cooldown, tag: Shout, scope: world, activates: false}]
  - tree: fan
    root:
      type: sequence
      children:
        - {type: wait, duration: 0.2}
        - {type: action, action: Cheer, decorators: [{type: tag_cooldown, tag: Cheer, scope: group}]}
ticks: 8
actors: {boss: {group: hall}, fan: {group: hall}}
agents: {boss: {tree: boss, mode: once}, crier: {tree: crier}, fan: {tree: fan}}
actions: {Speech: {ticks: 3}}
ignore: [finish, done]
expect:
  - 1 boss start Silence
  - 1 crier start Shout
  - 1 fan start wait
  - 2 boss start Speech
  - 4 crier start Shout
  - 4 fan start wait
  - 6 crier start Shout
  - 6 fan start Cheer
  - 8 crier start Shout
  - 8 fan start wait
