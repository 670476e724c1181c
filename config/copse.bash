# Bash completion for copse. Source this file, or install it as /usr/share/bash-completion/completions/copse.
# Commands, options and operands are read from --help, so they are always those of the installed program.
# Names from the daemon are quoted and never expanded, which rules out `compgen -W` for them.

# Offers those lines of standard input that start with the current word.
_copse_offer() {
    local word quoted
    while IFS= read -r word; do
        printf -v quoted %q "$word"
        [[ $word && ($quoted == "$current"* || $word == "$current"*) ]] && COMPREPLY+=("$quoted")
    done
    return 0
}

# The first column of a listing, if a daemon answers at once.
_copse_offer_names() {
    local patience=${COPSE_COMPLETION_SECONDS:-0.5}
    _copse_offer < <(timeout "$patience" "$program" "${connection[@]}" "$1" list 2>/dev/null </dev/null |
        awk 'heading && NF { print $1 } heading && !NF { exit } $1 ~ /^[A-Z]+$/ { heading = 1 }')
}

# `$1` is a placeholder from the help, such as WORLD or y|z. Bash offers files where this offers nothing.
_copse_offer_value() {
    local choice choices
    IFS='|' read -ra choices <<<"$1"
    for choice in "${choices[@]}"; do
        case $choice in
        WORLD) _copse_offer_names world ;;
        TREE) [[ $command != check ]] && _copse_offer_names tree ;;
        NAV) _copse_offer_names nav ;;
        [[:lower:]]*) _copse_offer <<<"$choice" ;;
        esac
    done
    # Files are wanted beside the names.
    [[ ($1 == *FILE* || $1 == NAV && $command != "nav remove") && ${#COMPREPLY[@]} -gt 0 ]] && _copse_offer < <(compgen -f -- "$current")
    return 0
}

# The placeholder of option `$1`; nothing for a switch.
_copse_placeholder() {
    case $1 in
    --endpoint | --key) echo FILE ;;
    --world) echo WORLD ;;
    *) awk -F '  +' -v option="$1" '/^  -/ && index($2, option " ") == 1 { print substr($2, length(option) + 2) }' \
        <<<"$help" ;;
    esac
}

# The placeholder of operand number `$1`, from 0. One that ends in dots repeats.
_copse_operand() {
    local usage=${help%%$'\n'*} names
    usage=${usage#"usage: copse $command"}
    usage=${usage/\[OPTIONS\]/}
    read -ra names <<<"${usage//[][]/}"
    if (($1 < ${#names[@]})); then
        echo "${names[$1]%...}"
    elif [[ ${names[*]: -1} == *... ]]; then
        echo "${names[-1]%...}"
    fi
}

_copse() {
    local program=${1/#\~/$HOME} current=$2 typed commands word command='' help='' option='' operands=0 connection=()
    COMPREPLY=()
    commands=$("$program" --help 2>/dev/null | sed -n 's/^  \([a-z-]\+\( [a-z-]\+\)\?\)  .*/\1/p')

    # COMP_WORDS would split tcp://HOST:PORT and --option=value. Without -r, a backslash keeps a space in its word.
    # shellcheck disable=SC2162
    read -a typed <<<"${COMP_LINE:0:COMP_POINT}."
    word=${typed[-1]}
    unset 'typed[-1]'
    [[ $word == --*=* ]] && typed+=("${word%%=*}")
    for word in "${typed[@]:1}"; do
        if [[ ! $option && $word == --*=* ]]; then
            option=${word%%=*} word=${word#*=}
        fi
        if [[ $option ]]; then
            word=${word//[\"\']/}
            [[ $option == --endpoint || $option == --key ]] && connection+=("$option" "${word/#\~/$HOME}")
            option=
        elif [[ $word == -[!0-9.]* ]]; then
            [[ $(_copse_placeholder "$word") ]] && option=$word
        elif [[ $help ]]; then
            operands=$((operands + 1))
        else
            command+=${command:+ }$word
            # shellcheck disable=SC2086 # One word or two, and one of the program's own.
            grep -qxF -- "$command" <<<"$commands" && help=$("$program" $command --help 2>/dev/null)
        fi
    done

    if [[ $option ]]; then
        _copse_offer_value "$(_copse_placeholder "$option")"
    elif [[ $current == -* ]]; then
        _copse_offer < <(awk '/^  -/ { print $1 }' <<<"$help" && printf '%s\n' --endpoint --key --help)
        [[ $command ]] || _copse_offer <<<--version
    elif [[ $help ]]; then
        _copse_offer_value "$(_copse_operand "$operands")"
    else
        _copse_offer < <(awk -v family="$command" 'family == "" { print $1 } $1 == family { print $2 }' <<<"$commands" |
            sort -u)
    fi
}

complete -o default -F _copse copse
