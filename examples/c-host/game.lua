-- A world of bouncing balls, which the host steps once a frame.
local game = {}

local balls = {}

function game.spawn(height)
  balls[#balls + 1] = { height = height, speed = 0 }
end

-- Returns how many balls hit the ground in this frame.
function game.update(seconds, play_sound)
  local hits = 0
  for _, ball in ipairs(balls) do
    ball.speed = ball.speed - 9.81 * seconds
    ball.height = ball.height + ball.speed * seconds
    if ball.height < 0 then
      ball.height, ball.speed = 0, -0.8 * ball.speed
      hits = hits + 1
      play_sound("bounce")
    end
  end
  return hits
end

return game
