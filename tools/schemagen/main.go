// Command schemagen writes the tables of built-in kinds that the engine embeds.
//
// It reads the declarations of the Kubernetes API types, whose struct tags and marker comments
// are also what the API server's OpenAPI document is made from. docs/schemas.md describes the
// output. Run it from this directory with `go run .`.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

type release struct{ minor, patch int }

// formatTag returns the module version: k8s.io/kubernetes has major 1, and its libraries major 0.
func (r release) formatTag(major int) string {
	return fmt.Sprintf("v%d.%d.%d", major, r.minor, r.patch)
}

// The modeled releases, oldest first.
var releases = []release{{32, 3}, {33, 4}, {34, 3}, {35, 12}, {36, 8}, {37, 4}}

// Later releases, whose kinds and fields are known and whose behavior is not modeled.
var upcomingReleases = []release{{38, 0}}

// The packages that declare stored kinds, as patterns within their modules.
var sources = map[string]string{
	"k8s.io/api":                     "*/v[0-9]*",
	"k8s.io/apimachinery":            "pkg/apis/meta/v1",
	"k8s.io/apiextensions-apiserver": "pkg/apis/apiextensions/v1",
	"k8s.io/kube-aggregator":         "pkg/apis/apiregistration/v1",
}

// The modules whose API types moved to another module in some minor release.
var movedModules = map[string]struct {
	minor  int
	module string
}{
	"k8s.io/apiextensions-apiserver": {38, "k8s.io/apiextensions-api"},
}

func main() {
	out := flag.String("out", "../../src", "the crate's source directory")
	flag.Parse()

	all := newCatalog()
	allReleases := slices.Concat(releases, upcomingReleases)
	for index, r := range allReleases {
		all.addRelease(describeRelease(readRelease(r), r.minor), r.minor, index < len(releases))
	}
	kinds, types := all.formatTables(minorRange{allReleases[0].minor, allReleases[len(allReleases)-1].minor})
	writeLines(filepath.Join(*out, "schema/builtin/kinds.txt"), kinds)
	writeLines(filepath.Join(*out, "schema/builtin/types.txt"), types)
	writeLines(filepath.Join(*out, "cluster/feature_gate_defaults.rs"), formatFeatureGates())
	writeLines(filepath.Join(*out, "validation/declared.rs"), formatDeclaredRules(readRelease(releases[len(releases)-1])))
}

// readRelease parses every API package of one release, keyed by import path.
func readRelease(r release) map[string]*apiPackage {
	packages := map[string]*apiPackage{}
	for module, pattern := range sources {
		location := module
		if move, found := movedModules[module]; found && r.minor >= move.minor {
			location = move.module
		}
		root := downloadModule(location + "@" + r.formatTag(0))
		for _, dir := range must(filepath.Glob(filepath.Join(root, pattern))) {
			path := module + filepath.ToSlash(strings.TrimPrefix(dir, root))
			packages[path] = parsePackage(path, dir)
		}
	}
	return packages
}

// downloadModule returns the directory of a module, which the go command fetches and verifies.
func downloadModule(module string) string {
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Dir = os.TempDir() // Outside this module, so that no go.sum is written.
	output, err := command.Output()
	if err != nil {
		log.Fatalf("cannot download %s: %v\n%s", module, err, output)
	}
	var found struct{ Dir string }
	check(json.Unmarshal(output, &found))
	return found.Dir
}

func writeLines(path string, lines []string) {
	check(os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
