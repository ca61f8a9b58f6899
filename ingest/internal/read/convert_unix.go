//go:build unix

package read

import (
	"os/exec"
	"syscall"
)

// endChildrenToo has a command end with all that it started, since many converters are scripts around the real one.
func endChildrenToo(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
