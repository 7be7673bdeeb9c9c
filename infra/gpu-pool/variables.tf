variable "project" {
  description = "The Google Cloud project."
  type        = string
}

variable "location" {
  description = "The cluster's region or zone."
  type        = string
}

variable "cluster" {
  description = "The cluster's name."
  type        = string
}

variable "service_account" {
  description = "The nodes' IAM service account, which must be able to pull the image."
  type        = string
}

variable "zones" {
  description = "Zones that have the GPU. Null takes the cluster's."
  type        = list(string)
  default     = null
}

variable "machine_type" {
  description = "It must hold cluster.training_cpus and cluster.training_memory."
  type        = string
  default     = "g2-standard-8"
}

variable "gpu_type" {
  description = "It must suit the machine type."
  type        = string
  default     = "nvidia-l4"
}

variable "gpus" {
  description = "On each node, and at least cluster.gpus. It must suit the machine type."
  type        = number
  default     = 1
}

variable "most_nodes" {
  description = "Up to three stages can train at once, or more with cluster.shards."
  type        = number
  default     = 3
}

variable "spot" {
  description = "Spot nodes are cheaper, and a stage that loses its node goes on from its checkpoint."
  type        = bool
  default     = true
}
