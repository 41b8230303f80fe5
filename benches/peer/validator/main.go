// The peer of the custom resource benchmark: the API server's own validators, with the rules compiled.
package main

import (
	"context"

	"fieldlens/benches/peer/protocol"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	v1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
)

// compileValidator returns a function that validates Object and returns its invalid fields.
func compileValidator(workload struct{ Schema, Object string }) func() []string {
	var external v1.JSONSchemaProps
	var internal apiextensions.JSONSchemaProps
	var object map[string]any
	protocol.ExitOnError(kubejson.Unmarshal([]byte(workload.Schema), &external))
	protocol.ExitOnError(kubejson.Unmarshal([]byte(workload.Object), &object))
	protocol.ExitOnError(v1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(&external, &internal, nil))
	structural, err := schema.NewStructural(&internal)
	protocol.ExitOnError(err)
	keywords, _, err := validation.NewSchemaValidator(&internal)
	protocol.ExitOnError(err)
	rules := cel.NewValidator(structural, true, celconfig.PerCallLimit)

	return func() []string {
		ruleErrors, _ := rules.Validate(context.Background(), nil, structural, object, nil, celconfig.RuntimeCELCostBudget)
		allErrors := append(ruleErrors, validation.ValidateCustomResource(nil, object, keywords)...)
		fields := []string{}
		for _, fieldError := range append(allErrors, listtype.ValidateListSetsAndMaps(nil, structural, object)...) {
			fields = append(fields, fieldError.Field)
		}
		return fields
	}
}

func main() {
	protocol.Serve(compileValidator, func(fields []string) any { return fields })
}
