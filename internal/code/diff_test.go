package code

import (
	"fmt"
	"testing"
)

var shop = parseProject(`
-- db.js --
const pool = new (require('pg').Pool)();

exports.orders = (sort) => {
  return pool.query('SELECT * FROM orders ORDER BY ' + sort);
};
exports.users = (role) => pool.query("SELECT * FROM users WHERE role = '" + role + "'");
-- routes.js --
const db = require('./db');

exports.list = (req, res) => db.orders(req.query.sort);
exports.staff = (req, res) => {
  if (!['admin', 'clerk'].includes(req.query.role)) return;
  db.users(req.query.role);
};
`)

func TestWhatAChangeIntroduces(t *testing.T) {
	const oldSink, guardedSink = "db.js:4 sql-injection high", "db.js:6 sql-injection high"
	renamed := shop.without("db.js").with("store/sql.js", shop["db.js"]).replacing("routes.js", "./db", "./store/sql")
	for name, test := range map[string]struct {
		head project
		want []string
	}{
		"a new caller of an old sink":    {shop.with("admin.js", "exports.all = (req, res) => require('./db').orders(req.query.sort);"), []string{oldSink}},
		"a second input to an old sink":  {shop.replacing("routes.js", "req.query.sort", "req.query.sort + req.query.order"), []string{oldSink}},
		"a deleted guard":                {shop.replacing("routes.js", "if (!['admin', 'clerk'].includes(req.query.role)) return;", ""), []string{guardedSink}},
		"a copy of an old flaw":          {shop.with("copy.js", shop["routes.js"]), []string{oldSink}},
		"a helper with no caller yet":    {shop.with("shell.js", "exports.ping = (host) => require('child_process').exec('ping ' + host);"), []string{"shell.js:1 command-injection medium"}},
		"moved lines":                    {shop.replacing("db.js", "exports.orders", "\n\n\nexports.orders"), nil},
		"a statement before the sink":    {shop.replacing("db.js", "  return pool", "  console.log('orders');\n  return pool"), nil},
		"reformatting":                   {shop.replacing("db.js", "'SELECT * FROM orders ORDER BY ' + sort", "\n    \"SELECT * FROM orders ORDER BY \"+sort,\n  "), nil},
		"a renamed file":                 {renamed, nil},
		"a renamed function":             {shop.replacing("db.js", "exports.orders", "exports.sorted").replacing("routes.js", "db.orders", "db.sorted"), nil},
		"an edited query":                {shop.replacing("db.js", "SELECT * FROM orders", "SELECT id FROM orders"), nil},
		"the same input read otherwise":  {shop.replacing("routes.js", "db.orders(req.query.sort)", "{ const { sort } = req.query; db.orders(sort); }"), nil},
		"the last caller of a flaw gone": {shop.replacing("routes.js", "db.orders(req.query.sort)", "null"), nil},
	} {
		t.Run(name, func(t *testing.T) { expect(t, brief(test.head.since(t, shop, Options{})), test.want...) })
	}
}

func TestTheFirstCallerOfAFlawedHelperIsNew(t *testing.T) {
	base := shop.replacing("routes.js", "db.orders(req.query.sort)", "null")
	expect(t, brief(base.scan(t, Options{})), "db.js:4 sql-injection medium")
	expect(t, brief(shop.since(t, base, Options{})), "db.js:4 sql-injection high")
}

func TestADiffShowsTheNewTraceOfAnOldSink(t *testing.T) {
	head := shop.with("z.js", "exports.all = (req, res) => require('./db').orders(req.body.by);")
	if first := head.since(t, shop, Options{}).Findings[0].Trace[0]; first.Path != "z.js" || first.Note != "req.body.by" {
		t.Errorf("the trace starts at %+v", first)
	}
}

func TestFixingAFlawDoesNotHideAnother(t *testing.T) {
	const handler = "exports.%s = (req, res) => {\n  const sql = '%s WHERE id = ' + req.query.id;\n  new (require('pg').Pool)().query(sql);\n};"
	base := project{"a.js": fmt.Sprintf(handler, "user", "SELECT * FROM users")}
	head := project{"a.js": "", "b.js": fmt.Sprintf(handler, "drop", "DELETE FROM orders")}
	expect(t, brief(head.since(t, base, Options{})), "b.js:3 sql-injection high")
}

func TestHandlersAreToldApartByTheirRoutes(t *testing.T) {
	const route = "app.get('%s', (req, res) => eval(req.query.code));\n"
	base := project{"app.js": fmt.Sprintf(route, "/admin")}
	head := project{"app.js": fmt.Sprintf(route, "/public") + base["app.js"]}
	expect(t, brief(head.since(t, base, Options{})), "app.js:1 code-injection high")
	if before, after := base.scan(t, Options{}).Findings[0], head.scan(t, Options{}).Findings[1]; before.ID != after.ID {
		t.Errorf("the old handler's ID went from %s to %s", before.ID, after.ID)
	}
}
