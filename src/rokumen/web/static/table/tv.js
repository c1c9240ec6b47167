import { addLines } from "./log.js";
import "./music.js";
import { showRegions } from "./regions.js";
import { connect } from "./socket.js";

connect(`${document.body.dataset.room}/live?tv=true`, ({ regions, lines }) => {
  if (regions) showRegions(regions);
  if (lines) addLines(lines);
});
