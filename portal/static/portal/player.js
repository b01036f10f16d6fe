// Synchronizes a video with its skeleton overlay, its stance timeline and the markers on its joint angle curves.

const SIDES = ["left", "right"];
const SIDE_COLORS = ["#ff9d42", "#3fe0e8"];
// Joint indices of one side's polyline: wrist to shoulder, down the leg and around the foot.
const SKELETON_PATH = [2, 1, 0, 3, 4, 5, 6, 7, 5];
const NOMINAL_FRAME_DURATION_S = 1 / 30;
// Seek this far into a frame, so that rounding cannot select the previous frame.
const SEEK_OFFSET_S = 0.002;
const MAX_STRIDE_DURATION_S = 4;

// Return the index of the last of `timesS` at or before `timeS`, or -1.
const findTimeIndex = (timesS, timeS) => timesS.findLastIndex((candidateS) => candidateS <= timeS + SEEK_OFFSET_S / 2);

class Player {
  constructor(root) {
    this.find = (selector) => root.querySelector(selector);
    this.video = this.find("video");
    this.section = root.closest("section");
    const events = JSON.parse(this.find("script")?.textContent ?? "[]");
    this.heelStrikeTimesS = SIDES.map((side) =>
      events.filter((event) => event.kind === "heel_strike" && event.side === side).map((event) => event.time_s),
    );
    this.skeleton = { times_s: [], points: [] };
    if (root.dataset.overlay) this.loadSkeleton(root.dataset.overlay);
    this.bindControls();
    this.render();
  }

  async loadSkeleton(url) {
    const response = await fetch(url);
    if (response.ok) this.skeleton = await response.json();
    this.render();
  }

  bindControls() {
    const { video, find } = this;
    const playButton = find("[data-play]");
    video.controls = !find(".timeline");
    find(".controls").hidden = false;
    const togglePlayback = () => (video.paused ? video.play() : video.pause());
    playButton.onclick = togglePlayback;
    if (!video.controls) video.onclick = togglePlayback;
    for (const direction of [-1, 1]) find(`[data-step="${direction}"]`).onclick = () => this.stepFrame(direction);
    find("select").onchange = ({ target }) => (video.playbackRate = Number(target.value));
    find(".checkbox input")?.addEventListener("change", () => this.render());
    const slider = find("[type=range]");
    slider?.addEventListener("input", () => (video.currentTime = slider.value));
    video.onplay = video.onpause = () => (playButton.textContent = playButton.dataset[video.paused ? "play" : "pause"]);
    for (const eventType of ["loadedmetadata", "seeked", "timeupdate"]) {
      video.addEventListener(eventType, () => (video.paused || !video.requestVideoFrameCallback) && this.render());
    }
    const onVideoFrame = (_, metadata) => {
      if (metadata) this.render(metadata.mediaTime);
      video.requestVideoFrameCallback?.(onVideoFrame);
    };
    onVideoFrame();
  }

  // Seek one frame in `direction` (-1 or 1): to the adjacent pose frame if it is near, else by a nominal frame.
  stepFrame(direction) {
    const { video } = this;
    const timesS = this.skeleton.times_s;
    video.pause();
    const adjacentS = timesS[findTimeIndex(timesS, video.currentTime) + direction];
    const isNear = Math.abs(adjacentS - video.currentTime) < 4 * NOMINAL_FRAME_DURATION_S;
    video.currentTime = isNear ? adjacentS + SEEK_OFFSET_S : video.currentTime + direction * NOMINAL_FRAME_DURATION_S;
  }

  render(timeS = this.video.currentTime) {
    if (!this.video.duration) return;
    this.find(".clock").textContent = `${timeS.toFixed(2)} s`;
    this.drawSkeleton(timeS);
    const timeline = this.find(".timeline");
    if (!timeline) return;
    timeline.hidden = false;
    timeline.querySelector("svg").setAttribute("viewBox", `0 0 ${this.video.duration} 10`);
    const slider = timeline.querySelector("input");
    Object.assign(slider, { max: this.video.duration, value: timeS, ariaValueText: `${timeS.toFixed(2)} s` });
    SIDES.forEach((side, sideIndex) => this.drawCurveMarkers(side, this.heelStrikeTimesS[sideIndex], timeS));
  }

  drawSkeleton(timeS) {
    // Assigning the size also clears the canvas.
    const canvas = Object.assign(this.find("canvas"), { width: this.video.videoWidth, height: this.video.videoHeight });
    const { times_s: timesS, points } = this.skeleton;
    const frameIndex = findTimeIndex(timesS, timeS);
    const hasRecentPose = timeS - timesS[frameIndex] < 3 * NOMINAL_FRAME_DURATION_S;
    if (!this.find(".checkbox input")?.checked || !hasRecentPose) return;
    const context = Object.assign(canvas.getContext("2d"), { lineCap: "round", lineJoin: "round" });
    const lineWidth = Math.max(canvas.width, canvas.height) / 260;
    SIDE_COLORS.forEach((color, sideIndex) => {
      context.beginPath();
      let hasPreviousPoint = false;
      for (const [x, y] of SKELETON_PATH.map((jointIndex) => points[frameIndex][jointIndex][sideIndex])) {
        if (x !== null) context[hasPreviousPoint ? "lineTo" : "moveTo"](x, y);
        hasPreviousPoint = x !== null;
      }
      Object.assign(context, { strokeStyle: "#101819", lineWidth: 1.7 * lineWidth }).stroke();
      Object.assign(context, { strokeStyle: color, lineWidth }).stroke();
    });
  }

  // Mark the gait cycle's current fraction on each curve of `side`. Outside a stride the marker is hidden.
  drawCurveMarkers(side, heelStrikeTimesS, timeS) {
    const strideIndex = findTimeIndex(heelStrikeTimesS, timeS);
    const strideDurationS = heelStrikeTimesS[strideIndex + 1] - heelStrikeTimesS[strideIndex];
    const cycleFraction = Math.max(0, (timeS - heelStrikeTimesS[strideIndex]) / strideDurationS);
    for (const curve of this.section.querySelectorAll(`polyline.${side}`)) {
      curve.marker ??= curve.parentNode.appendChild(document.createElementNS(curve.namespaceURI, "circle"));
      const pointIndex = Math.round(cycleFraction * (curve.points.length - 1));
      const point = strideDurationS < MAX_STRIDE_DURATION_S && curve.points.getItem(pointIndex);
      const geometry = point ? { cx: point.x, cy: point.y, r: 7 } : { r: 0 };
      for (const [name, value] of Object.entries({ ...geometry, class: side })) curve.marker.setAttribute(name, value);
    }
  }
}

const players = [...document.querySelectorAll(".player")].map((root) => new Player(root));
const playAllButton = document.getElementById("together");
if (playAllButton && players.length > 1) {
  playAllButton.hidden = false;
  playAllButton.onclick = () => {
    for (const { video, heelStrikeTimesS } of players) {
      video.currentTime = heelStrikeTimesS[SIDES.indexOf("right")][0] ?? 0;
      video.play();
    }
  };
}
