// Package e2e tests Relata as its users drive it: through Workspace and the relata command, with real files, real
// stores and the stand-in model.
package e2e
