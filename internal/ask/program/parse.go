package program

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"go.starlark.net/syntax"
)

// Limits on a program's text.
const (
	MaxBytes = 32 << 10
	maxLines = 100
)

// Program is parsed but unchecked.
type Program struct{ Lines []Line }

// Line assigns a call, or with no Function the Constant, to a variable.
type Line struct {
	Number   int
	Variable string
	Function string
	Args     []Arg
	Constant string
}

// Arg is a variable or else a constant. Numbers are held as their text.
type Arg struct {
	Name     string
	Variable string
	Constant string
}

// Problem is a fault on one line.
type Problem struct {
	Line    int
	Message string
}

// Problems is everything that is wrong with a program.
type Problems []Problem

func (p Problems) Error() string {
	lines := make([]string, len(p))
	for i, problem := range p {
		lines[i] = fmt.Sprintf("line %d: %s", problem.Line, problem.Message)
	}
	return strings.Join(lines, "\n")
}

func (p *Problems) addf(line int, format string, args ...any) {
	*p = append(*p, Problem{line, fmt.Sprintf(format, args...)})
}

// Parse reads a program. Its error is Problems.
func Parse(text string) (Program, error) {
	if len(text) > MaxBytes {
		return Program{}, Problems{{1, fmt.Sprintf("the program is over %d bytes; split it", MaxBytes)}}
	}
	// Indentation means nothing here, and pasted programs often have some.
	rows := strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")
	for i := range rows {
		rows[i] = strings.TrimSpace(rows[i])
	}
	file, err := (&syntax.FileOptions{}).Parse("", strings.Join(rows, "\n"), 0)
	if err != nil {
		return Program{}, Problems{syntaxProblem(err, rows)}
	}
	if len(file.Stmts) > maxLines {
		return Program{}, Problems{{1, fmt.Sprintf("the program has over %d steps; split it", maxLines)}}
	}
	var program Program
	var problems Problems
	for i, statement := range file.Stmts {
		start, _ := statement.Span()
		line, err := parseLine(statement, i == len(file.Stmts)-1)
		if line.Number = int(start.Line); err != nil {
			problems.addf(line.Number, "%v", err)
		}
		program.Lines = append(program.Lines, line)
	}
	if len(program.Lines) == 0 {
		problems.addf(1, `the program is empty; start with a step such as firm = entity(name="Orlo Mills")`)
	}
	if problems != nil {
		return Program{}, problems
	}
	return program, nil
}

func syntaxProblem(err error, rows []string) Problem {
	failure, ok := errors.AsType[syntax.Error](err)
	if !ok {
		return Problem{1, err.Error()}
	}
	line := min(max(1, int(failure.Pos.Line)), len(rows))
	if strings.ContainsAny(failure.Msg, "“”‘’") {
		failure.Msg += `; use straight quotes (")`
	}
	return Problem{line, failure.Msg}
}

func parseLine(statement syntax.Stmt, last bool) (Line, error) {
	var line Line
	var right syntax.Expr
	switch s := statement.(type) {
	case *syntax.AssignStmt:
		if variable, ok := s.LHS.(*syntax.Ident); ok && s.Op == syntax.EQ {
			line.Variable, right = variable.Name, s.RHS
		}
	case *syntax.ExprStmt:
		if _, ok := s.X.(*syntax.CallExpr); ok && last {
			line.Variable, right = "answer", s.X
		}
	}
	if right == nil {
		return line, errors.New("a step has the form variable = function(parameter=value, ...)")
	}
	call, ok := right.(*syntax.CallExpr)
	if !ok {
		if line.Constant, ok = constant(right); !ok {
			return line, errors.New("a variable takes a call, a quoted text or a number")
		}
		return line, nil
	}
	name, ok := call.Fn.(*syntax.Ident)
	if !ok {
		return line, errors.New("a function is called by its plain name, as in count(items=x)")
	}
	line.Function = name.Name
	var err error
	line.Args, err = parseArgs(call, line.Function)
	return line, err
}

func parseArgs(call *syntax.CallExpr, name string) ([]Arg, error) {
	function, known := Lookup(name)
	var args []Arg
	for i, expr := range call.Args {
		var arg Arg
		if pair, ok := expr.(*syntax.BinaryExpr); ok && pair.Op == syntax.EQ {
			if key, ok := pair.X.(*syntax.Ident); ok {
				arg.Name, expr = key.Name, pair.Y
			}
		} else if i < len(function.Params) {
			arg.Name = function.Params[i].Name
		} else if known {
			return nil, fmt.Errorf("too many arguments for %s", function.Signature())
		}
		switch e := expr.(type) {
		case *syntax.Ident:
			arg.Variable = e.Name
		case *syntax.CallExpr:
			return nil, errors.New("calls do not nest; give the inner one a line and a variable of its own")
		default:
			var ok bool
			if arg.Constant, ok = constant(expr); !ok {
				return nil, errors.New("an argument is a variable, a quoted text or a number")
			}
		}
		args = append(args, arg)
	}
	return args, nil
}

func constant(expr syntax.Expr) (string, bool) {
	sign := ""
	if negative, ok := expr.(*syntax.UnaryExpr); ok && negative.Op == syntax.MINUS {
		sign, expr = "-", negative.X
	}
	literal, ok := expr.(*syntax.Literal)
	if !ok {
		return "", false
	}
	switch v := literal.Value.(type) {
	case string:
		return v, sign == "" && literal.Token == syntax.STRING
	case float64:
		return sign + strconv.FormatFloat(v, 'f', -1, 64), true
	default:
		return sign + fmt.Sprint(v), true
	}
}

// String prints the program so that Parse reads it back.
func (p Program) String() string {
	var b strings.Builder
	for _, line := range p.Lines {
		b.WriteString(line.String() + "\n")
	}
	return b.String()
}

func (l Line) String() string {
	if l.Function == "" {
		return l.Variable + " = " + quote(l.Constant, true)
	}
	function, _ := Lookup(l.Function)
	args := make([]string, len(l.Args))
	for i, arg := range l.Args {
		param, _ := function.Param(arg.Name)
		if args[i] = arg.Variable; arg.Variable == "" {
			args[i] = quote(arg.Constant, param.Numeric())
		}
		if arg.Name != "" {
			args[i] = arg.Name + "=" + args[i]
		}
	}
	return fmt.Sprintf("%s = %s(%s)", l.Variable, l.Function, strings.Join(args, ", "))
}

func quote(text string, numeric bool) string {
	if n, ok := parseNumber(text); ok && numeric && strconv.FormatFloat(n, 'f', -1, 64) == text {
		return text
	}
	return syntax.Quote(strings.ToValidUTF8(text, "\ufffd"), false)
}

// Arg returns the argument for a parameter, or the zero Arg.
func (l Line) Arg(name string) Arg {
	for _, arg := range l.Args {
		if arg.Name == name {
			return arg
		}
	}
	return Arg{}
}

// Identifier makes a variable's name out of words, or returns "" if they make none.
func Identifier(text string) string {
	parts := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	name := strings.Join(parts, "_")
	expr, _ := (&syntax.FileOptions{}).ParseExpr("", name, 0) // keywords fail
	if _, ok := expr.(*syntax.Ident); !ok || len(name) > 30 {
		return ""
	}
	return name
}
