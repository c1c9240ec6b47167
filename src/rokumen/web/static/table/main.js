import "./chat.js";
import "./commands.js";
import "./music.js";
