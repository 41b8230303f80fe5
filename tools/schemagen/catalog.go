package main

import (
	"fmt"
	"log"
	"slices"
)

// catalog holds kinds and the structs that they reach, for one release or merged from several.
type catalog struct {
	kinds   map[string]kind // by "Kind apiVersion"
	structs map[structID]*structType
}

// minorRange is an inclusive range of minor releases.
type minorRange struct{ since, until int }

// format omits each bound that equals the bound of the enclosing range.
func (r minorRange) format(enclosing minorRange) string {
	formatBound := func(bound, implied int) string {
		if bound == implied {
			return ""
		}
		return fmt.Sprint(bound)
	}
	return formatBound(r.since, enclosing.since) + "-" + formatBound(r.until, enclosing.until)
}

type kind struct {
	root         structID
	namespaced   bool
	subresources []string
	minors       minorRange
}

type structID struct{ pkg, name string }

type structType struct {
	atomic bool
	// The declarations of each field, oldest first. There are several if its encoding changed.
	fields map[string][]field
	minors minorRange
}

type field struct {
	shape         string   // the type expression, up to the struct that ends it, if one does
	target        structID // that struct
	pointer       bool
	always        bool // encoded even when zero
	patchStrategy string
	patchMergeKey string
	defaultJSON   string
	minors        minorRange
}

func newCatalog() *catalog {
	return &catalog{map[string]kind{}, map[structID]*structType{}}
}

// makeOptional keeps the field out of an object that does not set it.
func (f *field) makeOptional() {
	f.always, f.defaultJSON = false, ""
	// Go encodes even a zero struct, unless it is behind a pointer.
	if slices.Contains([]string{"", "!", "%", "time", "microtime", "quantity", "intstr", "raw"}, f.shape) {
		f.pointer = true
	}
}

// addRelease merges the catalog of the next release into c. Where declarations differ, a modeled
// release replaces the earlier one, and a release that is not modeled only extends its range.
func (c *catalog) addRelease(next *catalog, minor int, isModeled bool) {
	only := minorRange{minor, minor}
	for name, k := range next.kinds {
		k.minors = only
		if previous, found := c.kinds[name]; found {
			if !isModeled {
				k = previous
			}
			k.minors = minorRange{previous.minors.since, minor}
		}
		c.kinds[name] = k
	}
	for id, added := range next.structs {
		if c.structs[id] == nil {
			c.structs[id] = &structType{added.atomic, map[string][]field{}, only}
		}
		merged := c.structs[id]
		merged.minors.until = minor
		if isModeled && merged.atomic != added.atomic {
			log.Fatalf("%v changes its atomicity in 1.%d, which the table cannot express", id, minor)
		}
		for name, declarations := range added.fields {
			f := declarations[0]
			f.minors = only
			merged.fields[name] = addDeclaration(merged.fields[name], f, isModeled, fmt.Sprint(id, name))
		}
	}
}

func addDeclaration(declarations []field, next field, isModeled bool, label string) []field {
	if len(declarations) == 0 {
		return []field{next}
	}
	last := &declarations[len(declarations)-1]
	switch {
	case !isModeled:
		last.minors.until = next.minors.until
	case last.shape == next.shape && (last.pointer != next.pointer || last.always != next.always):
		return append(declarations, next)
	default:
		if last.shape != next.shape {
			log.Printf("%s: %s of 1.%d replaces %s in all releases", label, next.shape, next.minors.since, last.shape)
		}
		next.minors.since = last.minors.since
		*last = next
	}
	return declarations
}
