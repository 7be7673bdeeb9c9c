# A GPU node pool for an existing GKE cluster. It has no nodes until a stage asks for a GPU.

terraform {
  required_version = ">= 1.8"
  required_providers {
    google = {
      source  = "registry.terraform.io/hashicorp/google"
      version = "~> 7.33"
    }
  }
}

resource "google_container_node_pool" "gpu" {
  name           = "judou-gpu"
  project        = var.project
  location       = var.location
  cluster        = var.cluster
  node_locations = var.zones

  initial_node_count = 0

  autoscaling {
    total_min_node_count = 0
    total_max_node_count = var.most_nodes
    location_policy      = "ANY"
  }

  management {
    auto_repair  = true
    auto_upgrade = true
  }

  node_config {
    machine_type    = var.machine_type
    disk_size_gb    = 100
    spot            = var.spot
    service_account = var.service_account
    oauth_scopes    = ["https://www.googleapis.com/auth/cloud-platform"]

    # The default of cluster.selector. GKE itself adds the taint of cluster.toleration.
    labels = { "judou/pool" = "gpu" }

    guest_accelerator {
      type  = var.gpu_type
      count = var.gpus
      gpu_driver_installation_config {
        gpu_driver_version = "LATEST"
      }
    }

    shielded_instance_config {
      enable_integrity_monitoring = true
    }
  }
}
