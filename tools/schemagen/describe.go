package main

import (
	"cmp"
	"go/ast"
	"log"
	"reflect"
	"slices"
	"strings"
)

const metaPackage = "k8s.io/apimachinery/pkg/apis/meta/v1"
const extensionsPackage = "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

// The table's name for each Go type that is not described by its declaration.
var scalarNames = map[string]string{
	"string":  "s",
	"bool":    "b",
	"int32":   "i",
	"int64":   "l",
	"float64": "f",

	"k8s.io/apimachinery/pkg/api/resource.Quantity":   "quantity",
	"k8s.io/apimachinery/pkg/runtime.RawExtension":    "raw",
	"k8s.io/apimachinery/pkg/types.NodeName":          "s",
	"k8s.io/apimachinery/pkg/types.UID":               "s",
	"k8s.io/apimachinery/pkg/util/intstr.IntOrString": "intstr",

	"k8s.io/api/core/v1.ResourceList": "{}milli",

	metaPackage + ".Duration":  "s",
	metaPackage + ".FieldsV1":  "{}json",
	metaPackage + ".MicroTime": "microtime",
	metaPackage + ".Time":      "time",

	extensionsPackage + ".JSON":                         "json",
	extensionsPackage + ".JSONSchemaPropsOrArray":       "schema",
	extensionsPackage + ".JSONSchemaPropsOrBool":        "schema",
	extensionsPackage + ".JSONSchemaPropsOrStringArray": "schema",
}

type describer struct {
	packages map[string]*apiPackage
	*catalog
}

// describeRelease finds the kinds that a release can store, and every struct that they reach.
func describeRelease(packages map[string]*apiPackage, minor int) *catalog {
	d := describer{packages, newCatalog()}
	for _, pkg := range packages {
		for _, decl := range pkg.types {
			if isStored(decl, minor) {
				d.addKind(decl)
			}
		}
	}
	return d.catalog
}

// Versions that went out of service before removals were declared in the source.
var unservedVersions = []string{"node.k8s.io/v1alpha1", "rbac.authorization.k8s.io/v1alpha1", "scheduling.k8s.io/v1alpha1"}

func isStored(decl *declaration, minor int) bool {
	if decl.name == "Scale" {
		return decl.home.apiVersion() == "autoscaling/v1" // the body of a request to /scale
	}
	if !decl.markers.has("genclient") || decl.markers.has("genclient:onlyVerbs") || decl.markers.has("genclient:noVerbs") {
		return false
	}
	if removed, known := decl.home.removedIn[decl.name]; known {
		return removed > minor
	}
	return !slices.Contains(unservedVersions, decl.home.apiVersion()) && decl.name != "ComponentStatus"
}

func (d describer) addKind(decl *declaration) {
	k := kind{root: d.addStruct(decl), namespaced: !decl.markers.has("genclient:nonNamespaced")}
	if _, found := d.structs[k.root].fields["status"]; found && decl.name != "Scale" {
		k.subresources = append(k.subresources, "status")
	}
	for _, method := range decl.markers["genclient:method"] {
		if _, rest, found := strings.Cut(method, ",verb=update,subresource="); found {
			name, _, _ := strings.Cut(rest, ",")
			k.subresources = append(k.subresources, name)
		}
	}
	d.kinds[decl.name+" "+decl.home.apiVersion()] = k
}

func (d describer) addStruct(decl *declaration) structID {
	id := structID{decl.home.path, decl.name}
	if d.structs[id] == nil {
		d.structs[id] = &structType{atomic: isAtomic(decl.markers), fields: map[string][]field{}}
		d.addFields(d.structs[id], decl)
	}
	return id
}

func isAtomic(m markers) bool {
	return m.get("structType") == "atomic" || m.get("mapType") == "atomic"
}

func (d describer) addFields(into *structType, decl *declaration) {
	body, isStruct := decl.expr.(*ast.StructType)
	if !isStruct {
		d.addFields(into, d.lookUp(qualify(decl.expr, decl)))
		return
	}
	for _, source := range body.Fields.List {
		tags := reflect.StructTag(strings.Trim(source.Tag.Value, "`"))
		options := strings.Split(tags.Get("json"), ",")
		if options[0] == "" {
			d.addFields(into, d.lookUp(qualify(source.Type, decl)))
			continue
		}
		m := markers{}.add(source.Doc)
		f := field{
			always:        !slices.Contains(options, "omitempty"),
			patchStrategy: tags.Get("patchStrategy"),
			patchMergeKey: tags.Get("patchMergeKey"),
			defaultJSON:   strings.ReplaceAll(m.get("default"), " ", ""),
		}
		if constant, found := strings.CutPrefix(f.defaultJSON, "ref("); found {
			f.defaultJSON = decl.home.constants[strings.TrimSuffix(constant, ")")]
		}
		d.appendType(&f, source.Type, decl, m)
		if slices.Contains(options, "omitzero") {
			f.makeOptional()
		}
		into.fields[options[0]] = []field{f}
	}
}

// appendType appends a Go type to a field's type expression. The markers shape the outermost level.
func (d describer) appendType(f *field, expr ast.Expr, within *declaration, m markers) {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		if f.shape == "" {
			f.pointer = true
		}
		d.appendType(f, expr.X, within, m)
	case *ast.ArrayType:
		if item, ok := expr.Elt.(*ast.Ident); ok && item.Name == "byte" {
			f.shape += "bytes"
			return
		}
		f.shape += "[" + formatListKeys(m) + "]"
		d.appendType(f, expr.Elt, within, nil)
	case *ast.MapType:
		f.shape += formatAtomicMarker(m) + "{}"
		d.appendType(f, expr.Value, within, nil)
	default:
		name := qualify(expr, within)
		if scalar, found := scalarNames[name]; found {
			if strings.Contains(within.home.path, "/node/") {
				scalar = strings.Replace(scalar, "milli", "quantity", 1) // Rounding is a default, and this group has none.
			}
			f.shape += formatAtomicMarker(m) + scalar
			return
		}
		decl := d.lookUp(name)
		if _, isStruct := decl.expr.(*ast.StructType); !isStruct {
			d.appendType(f, decl.expr, decl, m)
			return
		}
		if !isAtomic(decl.markers) {
			f.shape += formatAtomicMarker(m)
		} else if m.get("structType") == "granular" {
			f.shape += "%"
		}
		f.target = d.addStruct(decl)
	}
}

func formatAtomicMarker(m markers) string {
	if isAtomic(m) {
		return "!"
	}
	return ""
}

// formatListKeys is empty for an atomic list, "=" for a set, and otherwise names the keys.
func formatListKeys(m markers) string {
	switch m.get("listType") {
	case "map":
		return strings.Join(slices.Sorted(slices.Values(m["listMapKey"])), "+")
	case "set":
		return "="
	case "":
		if strings.Contains(m.get("patchStrategy"), "merge") {
			return cmp.Or(m.get("patchMergeKey"), "=")
		}
	}
	return ""
}

// qualify returns a type's name with its import path, or alone if the language defines it.
func qualify(expr ast.Expr, within *declaration) string {
	if selector, ok := expr.(*ast.SelectorExpr); ok {
		return within.imports[selector.X.(*ast.Ident).Name] + "." + selector.Sel.Name
	}
	name := expr.(*ast.Ident).Name
	if within.home.types[name] == nil {
		return name
	}
	return within.home.path + "." + name
}

func (d describer) lookUp(name string) *declaration {
	dot := strings.LastIndex(name, ".")
	if dot < 0 || d.packages[name[:dot]] == nil || d.packages[name[:dot]].types[name[dot+1:]] == nil {
		log.Fatalf("%s is not an API type: add it to `scalarNames`", name)
	}
	return d.packages[name[:dot]].types[name[dot+1:]]
}
