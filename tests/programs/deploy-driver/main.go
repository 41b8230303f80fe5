// Command driver deploys with Flux's apply library or Argo CD's sync engine.
//
// It reads one JSON request per line from standard input and writes one JSON response per line. KUBECONFIG selects
// the API server.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

type request struct {
	// Tool is "flux" or "argocd".
	Tool      string                       `json:"tool"`
	Release   string                       `json:"release"`
	Namespace string                       `json:"namespace"`
	Manifests []*unstructured.Unstructured `json:"manifests"`
	// Live holds the existing objects of the release, including those that Manifests no longer has.
	Live       []*unstructured.Unstructured `json:"live"`
	ServerSide bool                         `json:"serverSide"`
	Prune      bool                         `json:"prune"`
}

type response struct {
	Error string `json:"error,omitempty"`
}

type deployer interface {
	deploy(ctx context.Context, req request) error
}

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	flux, err := newFluxDeployer(config)
	if err != nil {
		log.Fatal(err)
	}
	deployers := map[string]deployer{"flux": flux, "argocd": argoDeployer{config}}

	decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var req request
		if err := decoder.Decode(&req); errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			log.Fatal(err)
		}
		var res response
		if err := deployers[req.Tool].deploy(context.Background(), req); err != nil {
			res.Error = err.Error()
		}
		if err := encoder.Encode(res); err != nil {
			log.Fatal(err)
		}
	}
}
