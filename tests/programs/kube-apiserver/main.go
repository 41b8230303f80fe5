// Command kube-apiserver is the API server of the k8s.io/kubernetes release in go.mod.
// The live tests build it for the releases that conda-forge does not package.
package main

import (
	"os"

	"k8s.io/component-base/cli"
	apiserver "k8s.io/kubernetes/cmd/kube-apiserver/app"
)

func main() {
	exitCode := cli.Run(apiserver.NewAPIServerCommand())
	os.Exit(exitCode)
}
