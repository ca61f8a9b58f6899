//go:build !unix

package read

import "os/exec"

func endChildrenToo(*exec.Cmd) {}
