scenario: claim-loser-asks-anew
about: "One that loses a claim goes another way, on which its checks get their own answers, and may win another."
source: spec
rules: [B59, B86]
trees:
  - tree: wolf
    root:
      type: selector
      children:
        - type: action
          action: Lead
          decorators: [{type: claim, token: Lead, scope: group}, {type: custom, condition: Brave}]
        - {type: action, action: Hide, decorators: [{type: custom, condition: Afraid}]}
        - {type: action, action: Flank, decorators: [{type: claim, token: Flank, scope: group}]}
        - {type: action, action: Follow}
ticks: 1
actors: {a: {group: pack}, b: {group: pack}, c: {group: pack}}
agents: {a: {tree: wolf}, b: {tree: wolf}, c: {tree: wolf}}
conditions: {Afraid: false}
expect:
  - 1 a check Brave true
  - 1 a start Lead
  - 1 b check Afraid false
  - 1 b start Flank
  - 1 c check Afraid false
  - 1 c start Follow
