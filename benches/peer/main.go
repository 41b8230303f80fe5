// The benchmark's peer: the API server's own field manager, on unstructured objects.
package main

import (
	"fieldlens/benches/peer/protocol"

	extensions "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	extensiontypes "k8s.io/apiextensions-apiserver/pkg/client/applyconfiguration"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	builtintypes "k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
)

// oneVersion stands in for a scheme: every workload has its managers at one version, and nothing is defaulted.
type oneVersion struct{ runtime.ObjectConvertor }

func (oneVersion) ConvertToVersion(in runtime.Object, _ runtime.GroupVersioner) (runtime.Object, error) {
	return in, nil
}

func (oneVersion) Default(runtime.Object) {}

func (oneVersion) New(kind schema.GroupVersionKind) (runtime.Object, error) {
	object := &unstructured.Unstructured{}
	object.SetGroupVersionKind(kind)
	return object, nil
}

func must[T any](value T, err error) T {
	protocol.ExitOnError(err)
	return value
}

func parseObject(text []byte) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	return must(object, kubejson.Unmarshal(text, &object.Object))
}

// loadWorkload returns a function that applies Desired to Live, from JSON text to JSON text.
func loadWorkload(workload struct{ Live, Desired string }) func() []byte {
	live, desired := []byte(workload.Live), []byte(workload.Desired)
	kind := parseObject(live).GroupVersionKind()
	types := builtintypes.NewTypeConverter(scheme.Scheme)
	if kind.Group == extensions.GroupName {
		types = extensiontypes.NewTypeConverter(must(scheme.Scheme, extensions.AddToScheme(scheme.Scheme)))
	}
	stub := oneVersion{}
	manager := must(managedfields.NewDefaultCRDFieldManager(types, stub, stub, stub, kind, kind.GroupVersion(), "", nil))
	return func() []byte {
		result := must(manager.Apply(parseObject(live), parseObject(desired), "deployer", true))
		return must(kubejson.Marshal(result.(*unstructured.Unstructured).Object))
	}
}

func main() {
	protocol.Serve(loadWorkload, func(object []byte) any { return string(object) })
}
