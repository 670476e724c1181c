. "$MANUAL/pages/daemon.sh"
copse run --endpoint "$COPSE_ENDPOINT" /dev/stdin <<'END'
scenario: arena
trees: [{tree: idle, root: {type: selector, children: [{type: wait}]}}]
ticks: 1
agents: {bob: {tree: idle}}
script: [{tick: 1, tag_cooldown: {tag: Ability.Shout, duration: 30}}]
END
