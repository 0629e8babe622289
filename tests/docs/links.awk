# Prints each relative link of the pages that leads nowhere: awk -f links.awk PAGE...

# GitHub's anchor for a heading.
function anchor_of(heading) {
    sub(/^#+ */, "", heading)
    gsub(/\]\([^)]*\)/, "", heading)
    heading = tolower(heading)
    gsub(/[^a-z0-9 _-]/, "", heading)
    gsub(/ /, "-", heading)
    return heading
}

function has_anchor(path, anchor,    line, fenced, found, name, seen) {
    # The page may be the one that is being read, so this is another name for it.
    path = path ~ /^\// ? "/." path : "./" path
    while ((getline line < path) > 0) {
        if (line ~ /^ *```/)
            fenced = !fenced
        if (fenced || line !~ /^#+ /)
            continue
        name = anchor_of(line)
        if (anchor == (seen[name] ? name "-" seen[name] : name))
            found = 1
        seen[name]++
    }
    close(path)
    return found
}

function follow(link,    parts, path) {
    if (link ~ /^[a-z]+:/)
        return
    split(link, parts, "#")
    path = FILENAME
    if (parts[1] != "") {
        sub(/[^\/]*$/, "", path)
        path = path parts[1]
    }
    if (!(path in exists))
        exists[path] = system("test -e \"" path "\"") == 0
    if (!exists[path] || (parts[2] != "" && !has_anchor(path, parts[2])))
        printf "%s:%d: %s leads nowhere\n", FILENAME, FNR, link
}

/^ *```/ { in_code = !in_code }
in_code { next }
/^\[[^]]*\]: / { follow($2) }
{
    rest = $0
    gsub(/`[^`]*`/, "", rest)
    while (match(rest, /(\]\(|(src|href)=")[^)" ]+/)) {
        link = substr(rest, RSTART, RLENGTH)
        rest = substr(rest, RSTART + RLENGTH)
        sub(/^(\]\(|[a-z]+=")/, "", link)
        follow(link)
    }
}
