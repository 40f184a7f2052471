"""Tests that leave a provider at its vendor's address only list it, and never ask it."""

import json

import pytest
from mock_models import EVIDENCE, KEY, REQUEST, MockModels, decide, reason_of, selecting
from program import DEFAULT_MODEL

OPENCLAW = """// A whole openclaw.json
{
  meta: {lastTouchedVersion: "2026.9.6"},
  env: {vars: {INLINE_KEY: "sk-inline-0123456789"}},
  gateway: {port: 18789, auth: {mode: "token", token: "${UNSET_GATEWAY_TOKEN}"}},
  channels: {telegram: {botToken: "123:channel-secret"}},
  approvals: {anything: ["passes", {unread: true}]},
  agents: {
    ownership: "explicit",
    defaults: {model: {primary: "anthropic/claude"}, decisionModel: "typesafe/kev-latest"},
    entries: {
      main: {workspace: "~/work"},
      support: {decisionModel: " mine / org/model "},
      quiet: {decisionModel: ""},
      lost: {decisionModel: "${UNSET_MODEL}"},
    },
  },
  models: {mode: "merge", providers: {
    mine: {api: "systemone", baseUrl: "URL/mine", apiKey: "${INLINE_KEY}", maxInFlight: 9,
           models: [{id: "org/model", name: "Mine", contextWindow: 8192,
             capabilities: {questionTypes: ["choice"], maxQuestions: 0, maxInputTokens: 9}}]},
    anthropic: {api: "anthropic-messages", baseUrl: "URL", apiKey: "${UNSET_KEY}",
                models: [{id: "claude"}]},
    azure: {api: "openai-completions", baseUrl: "URL/v1?key=url-secret", models: [{id: "gpt"}]},
    local: {api: "openai-completions", baseUrl: "URL"},
  }},
  plugins: {allow: ["typesafe"], entries: {
    voice: {enabled: true, config: {baseUrl: 5, timeoutMs: "long"}},
    typesafe: {enabled: true, config: {
      baseUrl: "URL", apiKey: {source: "store", provider: "default", id: "TYPESAFE_API_KEY"}}},
  }},
}
"""


@pytest.fixture
def openclaw(configured, server):
    return configured(OPENCLAW.replace("URL", server.url))


def providers_of(program):
    return program("config").json["models"]["providers"]


def default_of(program, *flags):
    return program("config", *flags).json["agents"]["defaults"]["decisionModel"]


def models_of(program):
    return {model["reference"]: model for model in program("models").json}


def test_agents_inherit_override_or_are_off(openclaw, server):
    for flags, path, model in [
        ([], "/v1/systemone", "kev-latest"),
        (["--agent", "main"], "/v1/systemone", "kev-latest"),
        (["--agent", "unknown"], "/v1/systemone", "kev-latest"),
        (["--agent", "support"], "/mine/v1/systemone", "org/model"),
        (["--agent", "quiet", "--model", "mine/other"], "/mine/v1/systemone", "other"),
    ]:
        assert decide(openclaw, REQUEST, *flags).status == 0
        request = server.requests.pop()
        assert (request.path, request.json["model"]) == (path, model)
    for flags, reason, cause in [
        (["--agent", "quiet"], "disabled", "line 14: agents.entries.quiet.decisionModel"),
        (["--agent", " Quiet "], "disabled", "quiet"),
        (["--agent", "lost"], "not-configured", "UNSET_MODEL"),
        (["--model", "anthropic/claude"], "not-configured", "models.providers.anthropic"),
        (["--model", "azure/gpt"], "not-configured", "models.providers.azure.baseUrl"),
        (["--model", "nobody/model"], "not-configured", "nobody"),
        (["--model", "local/gpt"], "unsupported-input", "no local model"),
    ]:
        done = decide(openclaw, REQUEST, *flags)
        assert reason_of(done) == reason and cause in done.json["guidance"]
    assert reason_of(openclaw("pull", "--agent", "quiet")) == "disabled"
    assert decide(openclaw, REQUEST, "--agent", " ").status == 2
    assert server.requests == []


def test_config_shows_the_settings_and_no_secret(openclaw, server, tmp_path):
    shown = openclaw("config").json
    assert shown["file"] == str(tmp_path / "config.json5")
    assert shown["agents"]["entries"]["support"] == {"decisionModel": "mine/org/model"}
    assert shown["agents"]["entries"]["quiet"] == {"decisionModel": ""}
    providers = shown["models"]["providers"]
    assert providers["local"] == {"enabled": True, "maxInFlight": 64}
    assert providers["mine"] == {
        "enabled": True,
        "maxInFlight": 9,
        "api": "systemone",
        "baseUrl": f"{server.url}/mine",
        "host": "127.0.0.1",
        "apiKey": "********",
        "apiKeyFrom": "models.providers.mine.apiKey",
    }
    assert "UNSET_KEY" in providers["anthropic"]["problem"]
    readable = openclaw.on_terminal("config").out
    assert "    mine:\n      enabled: true\n      maxInFlight: 9\n" in readable
    everything = json.dumps(shown) + readable + openclaw("models").out
    assert not any(secret in everything for secret in ["sk-inline", "channel-secret", "url-secret"])


def test_models_lists_every_provider_without_asking_any(openclaw, server):
    listed = models_of(openclaw)
    assert listed["mine/org/model"] == {
        "reference": "mine/org/model",
        "provider": "mine",
        "id": "org/model",
        "name": "Mine",
        "api": "systemone",
        "capabilities": {"questionTypes": ["choice"], "maxInputTokens": 9},
        "ready": True,
        "default": False,
    }
    assert [name for name in listed if listed[name]["default"]] == ["typesafe/kev-latest"]
    assert listed["openai/gpt-6-luna"]["reason"] == "credentials-unavailable"
    assert listed["openai/gpt-6-luna"]["capabilities"]["maxScoreLevels"] == 10
    assert DEFAULT_MODEL in listed and "anthropic/claude" not in listed
    assert "not ready. There is no key for openai" in openclaw.on_terminal("models").out
    assert server.requests == []


def test_a_selected_model_is_listed_though_undeclared(configured, server):
    program = configured(selecting("chat/qwen3:8b", api="openai-completions", baseUrl=server.url))
    assert models_of(program)["chat/qwen3:8b"]["default"]


def test_a_key_in_the_environment_selects_nothing(configured):
    program = configured(TYPESAFE_API_KEY=KEY, OPENAI_API_KEY=KEY)
    assert default_of(program) == DEFAULT_MODEL
    assert providers_of(program)["typesafe"]["apiKeyFrom"] == "TYPESAFE_API_KEY"
    listed = models_of(program)
    assert listed["typesafe/jev-1.13.0"]["ready"] and listed["openai/gpt-6-luna"]["ready"]
    assert listed["typesafe/kev-latest"]["reason"] == "not-configured"


def test_a_key_for_another_server_is_not_taken_for_the_vendors(configured, server):
    program = configured(OPENAI_API_KEY=KEY, OPENAI_BASE_URL=server.url)
    openai = providers_of(program)["openai"]
    assert "apiKey" not in openai and "OPENAI_BASE_URL" in openai["problem"]


@pytest.mark.parametrize(
    ("key", "source"),
    [
        ("${SET}", "plugins.entries.typesafe.config.apiKey"),
        ({"source": "env", "id": "SET"}, "plugins.entries.typesafe.config.apiKey"),
        ({"source": "exec", "id": "SET"}, None),
        ("${UNSET}", None),
        ("", None),
    ],
)
def test_a_configured_key_never_falls_back_on_the_usual_variable(configured, key, source):
    config = {"plugins": {"entries": {"typesafe": {"config": {"apiKey": key}}}}}
    program = configured(config, SET=KEY, TYPESAFE_API_KEY=KEY)
    assert providers_of(program)["typesafe"].get("apiKeyFrom") == source
    assert models_of(program)["typesafe/jev-latest"]["ready"] == bool(source)


def test_a_key_that_only_resembles_a_variable_is_sent(configured, server):
    for key in ["$lower", "$ONE-1"]:
        decide(configured(selecting("typesafe/x", baseUrl=server.url, apiKey=key), ONE="1"))
        assert server.requests.pop().headers["Authorization"] == f"Bearer {key}"


def test_variables(configured, server):
    key = "a${ONE}-$${ONE}-${lower}-$ONE-${1}-${TWO}"
    config = selecting("typesafe/jev-latest", baseUrl="${BASE}/v1", apiKey=key)
    config["env"] = {"ONE": "hidden", "TWO": "2"}
    program = configured(config, BASE=server.url, ONE="${TWO}")
    assert decide(program).status == 0
    sent = server.requests[0].headers["Authorization"]
    assert sent == "Bearer a${TWO}-${ONE}-${lower}-$ONE-${1}-2"
    assert providers_of(program)["typesafe"]["baseUrl"] == "${BASE}/v1"


@pytest.mark.parametrize(
    "url", ["", "${UNSET}", "localhost:1", "ftp://localhost", f"http://me:{KEY}@localhost"]
)
def test_a_bad_address_never_falls_back_on_the_vendors(configured, url):
    program = configured(selecting("typesafe/jev-latest", baseUrl=url, apiKey="some-key"))
    model = models_of(program)["typesafe/jev-latest"]
    assert model["reason"] == "not-configured" and "typesafe.baseUrl" in model["guidance"]
    assert KEY not in program("config").out and "host" not in providers_of(program)["typesafe"]


def test_the_plugins_address_must_be_on_loopback(configured):
    plugin = {"config": {"baseUrl": "http://localhost.invalid"}}
    program = configured({"plugins": {"entries": {"typesafe": plugin}}})
    assert "must be on localhost" in providers_of(program)["typesafe"]["problem"]


@pytest.mark.parametrize("agents", [{}, {"defaults": {}}, {"defaults": {"decisionModel": " "}}])
def test_an_agents_section_without_a_default_is_off(configured, agents):
    program = configured({"agents": agents})
    assert reason_of(decide(program)) == "disabled"
    assert reason_of(decide(program, REQUEST | {"state": [0] * 20000})) == "unsupported-input"


@pytest.mark.parametrize(
    ("plugins", "model"),
    [
        ({"enabled": False}, "typesafe/jev-latest"),
        ({"enabled": False}, "nobody/model"),
        ({"entries": {"typesafe": {"enabled": False}}}, "typesafe/jev-latest"),
        ({"deny": ["typesafe"]}, "typesafe/jev-latest"),
        ({"entries": {"onnx": {"enabled": False}}}, "onnx/model"),
        ({"entries": {"local": {"enabled": False}}}, "onnx/model"),
    ],
)
def test_plugins_turn_providers_off(configured, server, plugins, model):
    program = configured(selecting("typesafe/x", baseUrl=server.url) | {"plugins": plugins})
    assert reason_of(decide(program, REQUEST, "--model", model)) == "disabled"
    assert model not in models_of(program)
    assert server.requests == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[]", "line 1: the configuration must be an object, not an array"),
        ("{\nagents: {defaults: {\ndecisionModel: 5}}}", "line 3: agents.defaults.decisionModel"),
        ("{agents: {entries: {\na: {decisionModel: 'jev'}}}}", "line 2: agents.entries.a.decis"),
        ("{agents: {entries: {a: 'x/y'}}}", "agents.entries.a must be an object, not a string"),
        ("{agents: {defaults: {decision_model: ''}}}", "Write it as decisionModel"),
        ("{models: {providers: {openai: {baseURL: ''}}}}", "Write it as baseUrl"),
        ("{models: {providers: {a: {maxInFlight: 0.5}}}}", "a.maxInFlight must be a whole number"),
        ("{models: {providers: {a: {maxInFlight: NaN}}}}", "a.maxInFlight must be a whole number"),
        ("{models: {providers: {'a/b': {}}}}", "a/b is not a provider's id"),
        ("{models: {providers: {openai: {apiKey: 123}}}}", "openai.apiKey must be a string"),
        ("{models: {providers: {openai: {apiKey: 'a\\0b'}}}}", "openai.apiKey holds U+0000"),
        ("{models: {providers: {openai: {models: [{}]}}}}", "openai.models[0] needs an id"),
        ("{plugins: {enabled: 'false'}}", "plugins.enabled must be true or false, not a string"),
        ("{\nsaysoConfigVersion: 2}", "line 2: saysoConfigVersion is newer"),
        ("{\n a: ,}", "line 2, column 5, in a"),
        ("{$include: 'config.json5'}", "Does one include itself?"),
        ("{agents: {$include: 'absent.json5'}}", "absent.json5: No such file"),
        (f"{{a: '{'x' * 2**20}'}}", "limit of 1 MiB"),
        ("{\0}\0", "looks like UTF-16"),
        ("{agents: {list: [{decisionModel: ''}]}}", "agents.list[0] needs an id"),
        ("{agents: {list: {}}}", "agents.list must be an array"),
        ("{plugins: {entries: {typesafe: {baseUrl: ''}}}}", "typesafe.baseUrl is in the wrong"),
        ("{plugins: {typesafe: {config: {baseUrl: ''}}}}", "config.baseUrl is in the wrong"),
        ("{models: {providers: {openai: {config: {baseUrl: ''}}}}}", "is in the wrong place"),
        ("{models: {openai: {baseUrl: ''}}}", "models.openai.baseUrl is in the wrong"),
        ("{providers: {openai: {baseUrl: ''}}}", "providers.openai.baseUrl is in the wrong"),
    ],
    ids=range(26),
)
def test_errors_give_the_line_and_the_key(configured, text, message):
    done = decide(configured(text))
    assert (done.status, done.out) == (2, "") and message in done.err


def test_includes_merge_and_keep_their_own_lines(configured, server, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.json5").write_text("{defaults: {decisionModel: 'a/a'}, $include: 'b'}")
    (tmp_path / "parts/b").write_text("{entries: {x: {decisionModel: 'b/b'}, y: {}}}")
    (tmp_path / "c").write_text("{entries: {\ny: {decisionModel: ''}}}")
    own = {"$include": ["parts/a.json5", "c"], "defaults": {"decisionModel": "own/own"}}
    program = configured({"saysoConfigVersion": 1, "agents": own})
    assert program("config").json["agents"] == {
        "defaults": {"decisionModel": "own/own"},
        "entries": {"x": {"decisionModel": "b/b"}, "y": {"decisionModel": ""}},
    }
    guidance = decide(program, REQUEST, "--agent", "y").json["guidance"]
    assert guidance.startswith(f"{tmp_path}/c, line 2: agents.entries.y.decisionModel")


def test_where_the_file_is_found(configured, tmp_path):
    def write(path, name):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"agents": {"defaults": {"decisionModel": f"in/{name}"}}}))
        return path

    program = configured(SAYSO_HOME="", XDG_CONFIG_HOME="", HOME=tmp_path)
    assert (program("config").json["file"], default_of(program)) == (None, DEFAULT_MODEL)
    write(tmp_path / ".config/sayso/config.json5", "home")
    assert default_of(program) == "in/home"
    for variable, value, path in [
        ("XDG_CONFIG_HOME", "xdg", "xdg/sayso/config.json5"),
        ("SAYSO_HOME", "own", "own/config.json5"),
        ("SAYSO_CONFIG", "named.json", "named.json"),
    ]:
        write(tmp_path / path, variable)
        program = program.having(**{variable: tmp_path / value})
        assert default_of(program) == f"in/{variable}"
    assert default_of(program, "--config", write(tmp_path / "flag", "flag")) == "in/flag"
    for wrong in [tmp_path / "absent", tmp_path, ""]:
        assert program("config", "--config", wrong).status == 2
    assert program.having(SAYSO_CONFIG=tmp_path / "absent")("config").status == 2


def test_the_debug_log_holds_nobodys_text(configured, server):
    config = selecting("typesafe/jev-latest", baseUrl=server.url, apiKey=KEY)
    assert decide(configured(config)).err == ""
    done = decide(configured(config, SAYSO_LOG="debug"))
    record = json.loads(done.err)
    assert (record["status"], record["questionCount"], record["actualInputTokens"]) == (
        "ok",
        3,
        371,
    )
    assert not any(word in done.err for word in [KEY, EVIDENCE, "Asked", "kind", "jev"])


def test_the_older_list_of_agents(configured, server):
    config = selecting("typesafe/usual", baseUrl=server.url)
    config["agents"]["entries"] = {"both": {"decisionModel": ""}}
    config["agents"]["list"] = [
        {"id": "main"},
        {"id": " Private", "decisionModel": ""},
        {"id": "own", "decisionModel": "typesafe/own"},
        {"id": "both", "decisionModel": "typesafe/old"},
    ]
    program = configured(config)
    for agent in ["private", "both", "Both"]:
        assert reason_of(decide(program, REQUEST, "--agent", agent)) == "disabled"
    for agent in ["main", "own"]:
        assert decide(program, REQUEST, "--agent", agent).status == 0
    assert [request.json["model"] for request in server.requests] == ["usual", "own"]
    assert program("config").json["agents"]["entries"]["both"] == {"decisionModel": ""}


def test_a_model_with_another_address_is_not_asked_at_its_providers(configured, server):
    with MockModels() as other:
        urls = {"far": other.url, "path": f"{server.url}/own", "unset": "${UNSET}"}
        models = [{"id": id, "baseUrl": url} for id, url in urls.items()]
        models.append({"id": "same", "baseUrl": f"{server.url}/"})
        config = selecting("m/same", api="openai-completions", baseUrl=server.url, models=models)
        program = configured(config | {"approval": {"chain": [{"model": "m/far"}]}})
        for name in urls:
            done = decide(program, REQUEST, "--model", f"m/{name}")
            assert reason_of(done) == "not-configured" and "of its own" in done.json["guidance"]
        call = json.dumps({"tool": "Bash", "arguments": {"command": "ls"}})
        assert program("review", stdin=call).json["failure"] == "not-configured"
        assert server.requests == other.requests == []
    assert not models_of(program)["m/far"]["ready"] and decide(program).status == 0


def test_chatgpts_backend_is_not_ready(configured):
    url = "https://ChatGPT.com/backend-api/codex"
    program = configured({"models": {"providers": {"openai": {"baseUrl": url, "apiKey": KEY}}}})
    model = models_of(program)["openai/gpt-6-luna"]
    assert model["reason"] == "not-configured" and "Platform key" in model["guidance"]


@pytest.mark.parametrize("key", ["$MY_KEY", " $MY_KEY ", "secretref-env:MY_KEY", "__env__:MY_KEY"])
def test_a_whole_key_may_name_a_variable(configured, server, key):
    config = selecting("typesafe/jev-latest", baseUrl=server.url, apiKey=key)
    assert reason_of(decide(configured(config))) == "credentials-unavailable"
    assert decide(configured(config, MY_KEY=KEY)).status == 0
    assert [request.headers["Authorization"] for request in server.requests] == [f"Bearer {KEY}"]


def test_the_usual_variables_may_be_in_the_file(configured, server):
    program = configured({"env": {"vars": {"OPENAI_API_KEY": KEY}}})
    assert providers_of(program)["openai"]["apiKeyFrom"] == "OPENAI_API_KEY"
    program = configured({"env": {"vars": {"OPENAI_BASE_URL": server.url}}}, OPENAI_API_KEY=KEY)
    openai = providers_of(program)["openai"]
    assert "apiKey" not in openai and "OPENAI_BASE_URL" in openai["problem"]
