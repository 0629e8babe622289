# Prints each keel_ or KEEL_ name that a page or a header's comment has, and no header's code does:
# awk -f names.awk FILE... A name that ends with _ or _T stands for those that begin so.

function note(text, is_code,    name) {
    while (match(text, /[A-Za-z0-9_]*(keel|KEEL)_[A-Za-z0-9_]*/)) {
        name = substr(text, RSTART, RLENGTH)
        text = substr(text, RSTART + RLENGTH)
        if (is_code) {
            declared[name]
            sub(/^keel_(function|type)_of_/, "", name)
            declared[name]
        } else if (name ~ /^(keel|KEEL)_/) {
            mentioned[FILENAME ":" FNR ": " name] = name
        }
    }
}

function is_declared(name,    other) {
    sub(/_T$/, "_", name)
    if (name !~ /_$/)
        return name in declared
    for (other in declared)
        if (index(other, name) == 1)
            return 1
    return 0
}

# Saves hold the name of this private type.
BEGIN { declared["keel_event_hub"] }

# A page may show how a user adds a kind of parameter.
FILENAME !~ /\.h$/ && /^#define KEEL_PARAMETER_/ { note(substr($0, 1, index($0, "(")), 1) }
FILENAME !~ /\.h$/ { note($0, 0); next }

{
    rest = $0
    while ((at = index(rest, in_comment ? "*/" : "/*"))) {
        note(substr(rest, 1, at - 1), !in_comment)
        rest = substr(rest, at + 2)
        in_comment = !in_comment
    }
    note(rest, !in_comment)
}

END {
    for (place in mentioned)
        if (!is_declared(mentioned[place]))
            print place " is in no header"
}
