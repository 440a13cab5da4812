# Bash completion for rankline.

# Prints the options of a command, or of the window. One that takes a value ends in "=".
_rankline_options() {
    local selection='--filter= --from= --to='
    case $1 in
    info) echo --format= ;;
    dump) echo "$selection --cargo" ;;
    stats) echo "$selection --format= --by=" ;;
    analyze) echo "$selection --format= --all" ;;
    record) echo --output= --attr= --env= --library ;;
    convert) echo --attr= --metadata= --memory= ;;
    diff) echo "$selection --format= --by= --fail-above= --waits --attributes --delta= --relative= --ignore=" ;;
    export)
        echo "$selection --output= --preset= --size= --dpi= --title= --theme= --parts= --layout=" \
            --align= --no-messages --shade-waits --critical-path --why= --note= --save-view=
        ;;
    *) echo "$selection --sample --from-desktop --version --note=" ;;
    esac
}

_rankline() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]}
    local options words='' before=''
    options="--help $(_rankline_options "${COMP_WORDS[1]}")"
    # What follows "record --" is another command, with options of its own.
    if [[ ${COMP_WORDS[1]} == record && " ${COMP_WORDS[*]:0:COMP_CWORD} " == *' -- '* ]]; then
        compopt -o default
        COMPREPLY=()
        [[ $option != -- ]] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
        return 0
    fi
    # Bash splits --name=value into three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi

    case $option in
    --format) words='text tsv json' ;;
    --by) words='name lane' ;;
    --preset) words='column two-columns slide' ;;
    --theme) words='light dark grey' ;;
    --layout) words='stacked interleaved difference' ;;
    --align) words='start iteration' ;;
    --parts)
        words='title legend overview headline attributes changes efficiency causes all none'
        before=${word%"${word##*,}"}
        word=${word##*,}
        ;;
    -o | --output | --metadata | --save-view) compopt -o default ;;
    *)
        if [[ " $options " == *" $option= "* ]]; then
            words=
        elif [[ $word == -* ]]; then
            words=${options//=/}
        elif ((COMP_CWORD == 1)); then
            compopt -o filenames
            mapfile -t COMPREPLY < <(
                compgen -W 'info dump stats analyze convert diff export record' -- "$word"
                compgen -f -- "$word"
            )
            return 0
        else
            compopt -o default
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -P "$before" -W "$words" -- "$word")
}

complete -F _rankline rankline
