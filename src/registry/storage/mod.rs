//! The `storage.k8s.io` API group.

mod csi_driver;
mod csi_node;
mod csi_storage_capacity;
mod storage_class;
mod volume_attachment;
mod volume_attributes_class;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("CSIDriver", &csi_driver::CsiDriverStrategy),
    ("CSINode", &csi_node::CsiNodeStrategy),
    ("CSIStorageCapacity", &csi_storage_capacity::CsiStorageCapacityStrategy),
    ("StorageClass", &storage_class::StorageClassStrategy),
    ("VolumeAttachment", &volume_attachment::VolumeAttachmentStrategy),
    ("VolumeAttributesClass", &volume_attributes_class::VolumeAttributesClassStrategy),
];
