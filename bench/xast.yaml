# The .stile.yaml under which xAST's cases are scanned. Only findings of this rule count.
threatModel:
  rules:
    - id: xast
      title: xAST flow
      severity: high
      message: reaches the case's sink
      numbers: true
  # The Java cases are Spring controllers, so the built-in request sources serve them.
  sources:
    # The benchmark fills in `function` with the functions that the cases' drivers call.
    - {parameter: [taint_src, __taint_src], function: [], label: case's source}
  sinks:
    - {api: [taint_sink, __taint_sink, ___taint_sink], args: '*', rule: xast}
    - {api: [SinkUtil.sink, CmdUtil.run, HttpUtil.doGet, JDBCUtil.execSql], args: '*', rule: xast}
    - {api: java.lang.Runtime.exec, args: 0, rule: xast}
    - {api: java.net.URL.openConnection, args: self, rule: xast}
    - {api: [org.apache.http.client.methods.HttpGet, cn.hutool.http.HttpRequest.post], args: 0, rule: xast}
