package reader

// Doubtful is the least doubt that is worth a call to the agent.
const Doubtful = 0.1

// Allowance returns how many of so many chunks a share lets the agent read.
func Allowance(share float64, chunks int) int {
	return int(share*float64(chunks) + 1e-6) // 0.29 * 100 is just under 29
}
