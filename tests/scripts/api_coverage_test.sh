#!/usr/bin/env bash
# Each function of the installed RDMA headers that acquires or releases has an entry in rules/api.
# shellcheck source=tests/lib.sh
source "$ROOT/tests/lib.sh"

# These return what another object owns, or a text.
EXEMPT='_str$|_to_cq$|_from_ibv_|^ibv_qp_to_qp_ex$|^ibv_get_device_name$|^rdma_get_(local|peer)_addr$'
EXEMPT+='|^umad_get_mad(_addr)?$|^mlx5dv_dm_map_op_addr$'

headers=()
for name in infiniband/{verbs,mlx5dv,mlx4dv,efadv,manadv,umad}.h rdma/rdma_{cma,verbs}.h; do
    [[ ! -f /usr/include/$name ]] || headers+=("/usr/include/$name")
done
((${#headers[@]})) || exit 77
printf '#include "%s"\n' "${headers[@]}" >all.c
cc -fsyntax-only -aux-info declared all.c

NAME='(ibv|rdma|mlx[45]dv|efadv|manadv|umad)_[a-z0-9_]+'
{
    sed -nE "s/^[^(]*\*($NAME) \(.*/\1/p" declared
    sed -nE "s/^[^(]*[ *]($NAME) \(.*/\1/p" declared |
        grep -E '_(create|alloc|open|reg|import|destroy|dealloc|close|dereg|unimport|free|release)(_|$)'
} | grep -vE "$EXEMPT" | sort -u >wanted
(($(wc -l <wanted) > 60)) || fail 'the headers were not understood'

# The names of the entries that say how a call fails.
mapfile -t described < <(cat "$ROOT"/rules/api/user*.yaml | tr -d '"' | tr '\n' ' ' |
    grep -oE 'names: \[[^]]*\],? +fails:' | grep -oE '[a-z0-9]+_[a-z0-9_*]+')
missing=
while read -r name; do
    for pattern in "${described[@]}"; do
        # shellcheck disable=SC2053 # an entry's name may be a glob
        [[ $name != $pattern ]] || continue 2
    done
    missing+=" $name"
done <wanted
assert_equal "$missing" ''
