package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// apiPackage is the Go source of one API group and version.
type apiPackage struct {
	path      string
	types     map[string]*declaration
	constants map[string]string // Go literals, quotes included
	removedIn map[string]int    // the minor release that stops serving a kind

	typedConstants map[string][]ast.Expr // the values of each type's constants
}

type declaration struct {
	home    *apiPackage
	name    string
	expr    ast.Expr
	markers markers
	imports map[string]string
}

// markers holds the `+name=value` comments of a declaration.
type markers map[string][]string

func (m markers) add(comments *ast.CommentGroup) markers {
	for line := range strings.Lines(comments.Text()) {
		if marker, found := strings.CutPrefix(strings.TrimSpace(line), "+"); found {
			name, value, _ := strings.Cut(marker, "=")
			m[name] = append(m[name], value)
		}
	}
	return m
}

func (m markers) has(name string) bool { return len(m[name]) > 0 }

func (m markers) get(name string) string {
	if !m.has(name) {
		return ""
	}
	return m[name][0]
}

var removal = regexp.MustCompile(`\*(\w+)\) APILifecycleRemoved\(\).*\s+return 1, (\d+)`)

func parsePackage(importPath, dir string) *apiPackage {
	pkg := &apiPackage{importPath, map[string]*declaration{}, map[string]string{}, map[string]int{}, map[string][]ast.Expr{}}
	for _, file := range must(filepath.Glob(filepath.Join(dir, "*.go"))) {
		switch name := filepath.Base(file); {
		case name == "zz_generated.prerelease-lifecycle.go":
			for _, found := range removal.FindAllStringSubmatch(string(must(os.ReadFile(file))), -1) {
				pkg.removedIn[found[1]] = must(strconv.Atoi(found[2]))
			}
		case !strings.Contains(name, "generated") && !strings.HasSuffix(name, "_test.go"):
			pkg.addFile(must(parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments)))
		}
	}
	return pkg
}

func (pkg *apiPackage) addFile(file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		imported := must(strconv.Unquote(spec.Path.Value))
		if spec.Name != nil {
			imports[spec.Name.Name] = imported
		} else {
			imports[path.Base(imported)] = imported
		}
	}
	previousEnd := file.Name.End()
	for _, decl := range file.Decls {
		// A kind's markers stand in a block of their own, above its doc comment.
		above := markers{}
		for _, comments := range file.Comments {
			if comments.Pos() > previousEnd && comments.End() < decl.Pos() {
				above.add(comments)
			}
		}
		previousEnd = decl.End()
		general, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range general.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				pkg.types[spec.Name.Name] = &declaration{pkg, spec.Name.Name, spec.Type, above, imports}
			case *ast.ValueSpec:
				pkg.addTypedConstants(spec)
				for i, value := range spec.Values {
					if literal, ok := value.(*ast.BasicLit); ok {
						pkg.constants[spec.Names[i].Name] = literal.Value
					}
				}
			}
		}
	}
}

// apiVersion is the package's name on the wire, such as "apps/v1".
func (pkg *apiPackage) apiVersion() string {
	return path.Join(strings.Trim(pkg.constants["GroupName"], `"`), path.Base(pkg.path))
}
