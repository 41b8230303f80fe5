package main

import (
	"context"
	"slices"
	"time"

	"github.com/fluxcd/pkg/ssa"
	"github.com/fluxcd/pkg/ssa/normalize"
	"github.com/fluxcd/pkg/ssa/utils"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	fluxGroup   = "kustomize.toolkit.fluxcd.io"
	fluxManager = "kustomize-controller"
)

// fluxDeployer passes the ssa library the options that kustomize-controller passes it.
type fluxDeployer struct {
	resources *ssa.ResourceManager
}

func newFluxDeployer(config *rest.Config) (fluxDeployer, error) {
	kubeClient, err := client.New(config, client.Options{})
	if err != nil {
		return fluxDeployer{}, err
	}
	return fluxDeployer{ssa.NewResourceManager(kubeClient, nil, ssa.Owner{Field: fluxManager, Group: fluxGroup})}, nil
}

func (d fluxDeployer) deploy(ctx context.Context, req request) error {
	d.resources.SetOwnerLabels(req.Manifests, req.Release, req.Namespace)
	if err := normalize.UnstructuredList(req.Manifests); err != nil {
		return err
	}
	if _, err := d.resources.ApplyAll(ctx, req.Manifests, newFluxApplyOptions()); err != nil || !req.Prune {
		return err
	}
	stale := slices.DeleteFunc(req.Live, func(live *unstructured.Unstructured) bool {
		return slices.ContainsFunc(req.Manifests, func(manifest *unstructured.Unstructured) bool {
			return utils.FmtUnstructured(manifest) == utils.FmtUnstructured(live)
		})
	})
	_, err := d.resources.DeleteAll(ctx, stale, ssa.DeleteOptions{
		PropagationPolicy: metav1.DeletePropagationBackground,
		Inclusions:        d.resources.GetOwnerLabels(req.Release, req.Namespace),
		Exclusions: map[string]string{
			fluxGroup + "/prune":     "disabled",
			fluxGroup + "/reconcile": "disabled",
			fluxGroup + "/ssa":       "Ignore",
		},
	})
	return err
}

func newFluxApplyOptions() ssa.ApplyOptions {
	update, apply := metav1.ManagedFieldsOperationUpdate, metav1.ManagedFieldsOperationApply
	return ssa.ApplyOptions{
		WaitInterval:         50 * time.Millisecond,
		WaitTimeout:          time.Minute,
		ExclusionSelector:    map[string]string{fluxGroup + "/reconcile": "disabled", fluxGroup + "/ssa": "Ignore"},
		IfNotPresentSelector: map[string]string{fluxGroup + "/ssa": "IfNotPresent"},
		ForceSelector:        map[string]string{fluxGroup + "/force": "enabled"},
		Cleanup: ssa.ApplyCleanupOptions{
			Annotations: []string{
				"kubectl.kubernetes.io/last-applied-configuration",
				fluxGroup + "/checksum",
				"fluxcd.io/sync-checksum",
			},
			Labels:     []string{"fluxcd.io/sync-gc-mark"},
			Exclusions: map[string]string{fluxGroup + "/ssa": "merge"},
			FieldManagers: []ssa.FieldManager{
				{Name: "kubectl", OperationType: apply},
				{Name: "kubectl", OperationType: update},
				{Name: "before-first-apply", OperationType: update},
				{Name: fluxManager, OperationType: update},
			},
		},
	}
}
