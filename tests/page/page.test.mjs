// One file, so that all of the page's tests share one browser and one server.
import "./ownership.mjs";
import "./prediction.mjs";
import "./deploys.mjs";
import "./history.mjs";
import "./input.mjs";
import "./wrong-input.mjs";
import "./dumps.mjs";
import "./incidents.mjs";
import "./layout.mjs";
import "./privacy.mjs";
import "./secrets.mjs";
import "./element.mjs";
import "./accessibility.mjs";
import "./hosting.mjs";
