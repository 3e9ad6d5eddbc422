return function(frame) return frame + 1 end
