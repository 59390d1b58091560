# Runs each rdmaxref command that the README and docs/ show, and checks their links and make goals.
#
# The samples stand in for the kernel and rdma-core, so a command may find nothing, but must not
# fail. With KERNEL and RDMA_CORE set to the real trees, each must also find something.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"
needs git

# The commands of a page, without synopses such as `rdmaxref refs SYMBOL [OPTIONS]`.
commands_of() {
    awk '
        /^ *```/ { fenced = !fenced; shell = fenced && /```(sh|bash|console|text)?$/; next }
        !(shell || (!fenced && /^    /)) { next }
        { sub(/^ *(\$ )?/, ""); line = continued $0; continued = "" }
        line !~ /^rdmaxref [a-z-]/ || line ~ /\[[A-Z-]/ { next }
        sub(/\\$/, "", line) { continued = line; next }
        { print line }' "$1"
}

# A small repository of the reader's own, with the trees beside it and an index of them.
make_project() {
    cp -r "$SAMPLES/verbs_app" project
    cd project
    git init -q
    git add .
    for message in first second; do
        git -c user.name=reader -c user.email=reader@example.org commit -q --allow-empty -m $message
    done
    if [[ ${KERNEL:-} ]]; then
        ln -s "$KERNEL" ../linux-source-6.12
        ln -s "${RDMA_CORE:?}" ../rdma-core
    else
        cp -r "$SAMPLES/kernel" ../linux-source-6.12
        mv ../linux-source-6.12/drivers/infiniband/ulp/{blk,iser}
        cp -r "$ROOT/tests/stack/user" ../rdma-core
        mv ../rdma-core/providers/{soft,rxe}
        mv ../rdma-core/providers/{hardverbs,mlx5}
    fi
    cp -r "$SAMPLES" ..
    cd ..
    rdmaxref index -q linux=linux-source-6.12 rdma-core=rdma-core
}

# A command that names sources runs on a database of its own, and the others on the trees' index.
run_command() {
    local command=$1 status=0 folder=. db=$PWD/.rdmaxref/xref.db
    case "$command " in
    *'index linux=linux-source-6.12 rdma-core=rdma-core '*) ;;
    *' . '* | *' src'* | *' --since '*) folder=project db=$PWD/project.db ;;
    'rdmaxref index '[!\ #]*) db=$PWD/other.db ;;
    esac
    (cd $folder && RDMAXREF_DB=$db bash -o pipefail -c "$command") >output 2>&1 </dev/null || status=$?
    case $status in
    0 | 141) ;; # 141: `| head` closed the pipe
    1) [[ ! ${KERNEL:-} || $command == *' lint'* ]] || fail "nothing found by: $command" ;;
    *) fail "status $status from: $command"$'\n'"$(tail -n 5 output)" ;;
    esac
}

make_project
count=0
for page in "$ROOT/README.md" "$ROOT"/docs/*.md; do
    while IFS= read -r command; do
        run_command "$command"
        count=$((count + 1))
    done < <(commands_of "$page")

    while read -r link; do
        [[ -e $(dirname "$page")/$link ]] || fail "$page: broken link to $link"
    done < <(grep -oE '\]\([^)#: ]+[)#]' "$page" | sed 's/^..//; s/.$//' || true)

    while read -r goal; do
        grep -q "^$goal:" "$ROOT/Makefile" || fail "$page: the Makefile has no goal $goal"
    done < <(grep -oE '(^ *|`)make [a-z-]+' "$page" | sed 's/.* //' | grep -vx 'prepare\|-.*' || true)
done
((count >= 10)) || fail "only $count commands were found"
