package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/argoproj/argo-cd/gitops-engine/v3/pkg/sync"
	"github.com/argoproj/argo-cd/gitops-engine/v3/pkg/sync/common"
	"github.com/argoproj/argo-cd/gitops-engine/v3/pkg/utils/kube"
	"github.com/argoproj/argo-cd/gitops-engine/v3/pkg/utils/tracing"
	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
)

// argoDeployer runs one sync operation. The caller adds the tracking annotation, as Argo CD's repo server does.
type argoDeployer struct {
	config *rest.Config
}

// namespacedScope reports every kind as namespaced, which holds for the generated releases.
type namespacedScope struct{}

func (namespacedScope) IsNamespaced(schema.GroupKind) (bool, error) { return true, nil }

func (d argoDeployer) deploy(ctx context.Context, req request) error {
	liveByKey := map[kube.ResourceKey]*unstructured.Unstructured{}
	for _, live := range req.Live {
		liveByKey[kube.GetResourceKey(live)] = live
	}
	// Foreground deletion, the default, needs a garbage collector, and the test server runs none.
	propagation := metav1.DeletePropagationBackground
	operation, cleanup, err := sync.NewSyncContext(
		"revision",
		sync.Reconcile(req.Manifests, liveByKey, req.Namespace, namespacedScope{}),
		d.config,
		d.config,
		&kube.KubectlCmd{Log: logr.Discard(), Tracer: tracing.NopTracer{}},
		req.Namespace,
		sync.WithLogr(logr.Discard()),
		sync.WithManifestValidation(true),
		sync.WithPrune(req.Prune),
		sync.WithPrunePropagationPolicy(&propagation),
		sync.WithServerSideApply(req.ServerSide),
		sync.WithServerSideApplyManager("argocd-controller"),
	)
	if err != nil {
		return err
	}
	defer cleanup()
	operation.Sync(ctx)

	phase, message, results := operation.GetState()
	var failures []error
	for _, result := range results {
		if result.Status == common.ResultCodeSyncFailed {
			failures = append(failures, fmt.Errorf("%s: %s", result.ResourceKey.String(), result.Message))
		}
	}
	if len(failures) == 0 && !phase.Successful() {
		return fmt.Errorf("sync ended in phase %s: %s", phase, message)
	}
	return errors.Join(failures...)
}
