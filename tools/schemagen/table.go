package main

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

func (f field) formatType(target string) string {
	text := f.shape + target
	if f.pointer {
		text = "*" + text
	}
	if f.always {
		text = "+" + text
	}
	if f.patchStrategy != "" {
		text += "|" + f.patchStrategy
		// Nearly every list is patched by the key that it is applied by.
		if f.patchMergeKey != "" && !strings.HasPrefix(f.shape, "["+f.patchMergeKey+"]") {
			text += "|" + f.patchMergeKey
		}
	}
	if f.defaultJSON != "" {
		text += "~" + f.defaultJSON
	}
	return text
}

// formatTables returns the lines of both files, sorted so that the engine can search them in place.
func (c *catalog) formatTables(allMinors minorRange) (kinds, types []string) {
	n := namer{c, map[structID]string{}, map[string]string{}, map[string]string{}}
	for _, name := range c.sortKindsByPrecedence() {
		k := c.kinds[name]
		scope := map[bool]string{true: "namespaced", false: "cluster"}[k.namespaced]
		kinds = append(kinds, strings.Join(append([]string{name, n.assignName(k.root), scope, k.minors.format(allMinors)}, k.subresources...), " "))
	}
	for name, body := range n.bodies {
		types = append(types, name+" "+body)
	}
	slices.Sort(kinds)
	slices.Sort(types)
	return kinds, types
}

// sortKindsByPrecedence orders kinds by their priority for unqualified type names: stable first, core first.
func (c *catalog) sortKindsByPrecedence() []string {
	rank := func(name string) int {
		return strings.Count(name, "/") + 2*strings.Count(name, "beta") + 4*strings.Count(name, "alpha")
	}
	return slices.SortedFunc(maps.Keys(c.kinds), func(a, b string) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a, b))
	})
}

// namer gives each distinct struct a line. A name that another API group has taken gets the
// group in front; a version that differs from an earlier one gets "@" and the version behind.
type namer struct {
	*catalog
	names  map[structID]string
	groups map[string]string // the group that holds each plain name
	bodies map[string]string
}

func (n namer) assignName(id structID) string {
	if name, done := n.names[id]; done {
		return name
	}
	group, name := path.Base(path.Dir(id.pkg)), id.name
	if n.groups[name] = cmp.Or(n.groups[name], group); n.groups[name] != group {
		name = group + "." + name
	}
	n.names[id] = name // for a struct that contains itself
	body := n.formatBody(n.structs[id])
	for _, other := range slices.Sorted(maps.Keys(n.bodies)) {
		if plain, _, _ := strings.Cut(other, "@"); plain == name && n.bodies[other] == body {
			n.names[id] = other
			return other
		}
	}
	if _, taken := n.bodies[name]; taken {
		name += "@" + path.Base(id.pkg)
	}
	n.names[id], n.bodies[name] = name, body
	return name
}

func (n namer) formatBody(s *structType) string {
	words := []string{map[bool]string{true: "atomic", false: "granular"}[s.atomic]}
	for _, name := range slices.Sorted(maps.Keys(s.fields)) {
		for _, f := range s.fields[name] {
			var target, minors string
			if f.target != (structID{}) {
				target = n.assignName(f.target)
			}
			if f.minors != s.minors {
				minors = "@" + f.minors.format(s.minors)
			}
			words = append(words, fmt.Sprintf("%s%s:%s", name, minors, f.formatType(target)))
		}
	}
	return strings.Join(words, " ")
}
